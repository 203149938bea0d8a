/* SARIF 2.1.0, for code scanning: a rule for each kind of finding, and a result for each finding.
 */
#include "cli/check/report.h"

#include "cli/memory.h"
#include "cli/print/escape.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "stress/text/text.h"

#include <laneway/api.h>

#include <libxml/uri.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char untested_rule[] = "inconclusive";
static const char remedy_rule[] = "override";

/* SARIF takes braces for placeholders, and [text](target) for a link. */
PRINTF_LIKE(1) static json_t *message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *safe = escaped_format(format, arguments, NULL);
    va_end(arguments);
    char *literal = allocated(calloc(2, strlen(safe) + 1));
    bool links = strstr(safe, "](");
    char *end = literal;
    for (const char *at = safe; *at; *end++ = *at++) {
        if (strchr("{}", *at))
            *end++ = *at;
        else if (links && strchr("[]\\", *at))
            *end++ = '\\';
    }
    json_t *object = json_pack("{ss}", "text", literal);
    free(literal);
    free(safe);
    return object;
}

/* Code scanning matches a file by its path from the checkout, which is where CI runs the command.
 */
static json_t *artifact(const char *path)
{
    char *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    if (here && strncmp(path, here, length) == 0 && path[length] == '/')
        path += length + strspn(path + length, "/");
    free(here);
    xmlChar *encoded = allocated(xmlURIEscapeStr(BAD_CAST path, BAD_CAST "/"));
    json_t *object = json_pack("{ss+}", "uri", *path == '/' ? "file://" : "", encoded);
    xmlFree(encoded);
    return object;
}

/* Without a source line, the place is the plugin's file. `at` may be NULL. */
static json_t *location(const check_plugin *plugin, const check_procedure *procedure,
                        const check_location *at)
{
    bool in_source = at && at->file;
    json_t *physical =
        json_pack("{so}", "artifactLocation", artifact(in_source ? at->file : plugin->path));
    if (in_source && at->line > 0)
        json_object_set_new(physical, "region",
                            json_pack("{sI}", "startLine", (json_int_t)at->line));
    return json_pack("{so s[{so ss}] so*}", "physicalLocation", physical,                  //
                     "logicalLocations", "fullyQualifiedName", json_text(procedure->name), //
                     "kind", "function",                                                   //
                     "message", at ? message("%s %s", at->text, at->action) : NULL);
}

static json_t *code_flows(const check_witness *witness)
{
    json_t *threads = json_array();
    for (unsigned column = 0; column < 2; column++) {
        json_t *steps = json_array();
        for (size_t i = 0; i < witness->moment_count; i++)
            if (witness->timeline[i].column == column)
                json_array_append_new(steps, json_pack("{sI s{so}}", "executionOrder",
                                                       (json_int_t)i, "location", "message",
                                                       message("%s", witness->timeline[i].text)));
        if (json_array_size(steps) > 0)
            json_array_append_new(
                threads, json_pack("{ss sO}", "id", column ? "VM 2" : "VM 1", "locations", steps));
        json_decref(steps);
    }
    return json_pack("[{so so}]", "threadFlows", threads, "message",
                     message("Expected %s, but got %s.", witness->expected, witness->actual));
}

static const char *level(const check_procedure *procedure, const check_finding *finding)
{
    if (!procedure->claims)
        return "note";
    bool refutes = finding->certain && finding->kind != KIND_CRASH && finding->kind != KIND_HANG;
    return refutes ? "error" : "warning";
}

static json_t *finding_result(const check_plan *plan, const check_plugin *plugin,
                              const check_procedure *procedure, const check_finding *finding)
{
    const check_location *first = finding->location_count ? finding->locations : NULL;
    json_t *result = json_pack("{ss ss so s[o] s{so so}}",                                      //
                               "ruleId", check_kind_name(finding->kind),                        //
                               "level", level(procedure, finding),                              //
                               "message", message("%s: %s", procedure->name, finding->summary), //
                               "locations", location(plugin, procedure, first),                 //
                               "partialFingerprints",                                           //
                               "procedure/v1", json_text(procedure->name),                      //
                               "finding/v1", json_text(finding->name));
    if (finding->location_count > 1)
        json_object_set_new(result, "relatedLocations",
                            json_pack("[o]", location(plugin, procedure, &finding->locations[1])));
    if (finding->accepted)
        json_object_set_new(result, "suppressions", json_pack("[{ss}]", "kind", "external"));
    if (finding->witness) {
        char *command = replay_command(plan, finding->witness);
        json_object_set_new(result, "codeFlows", code_flows(finding->witness));
        json_object_set_new(result, "properties", json_pack("{so}", "replay", json_text(command)));
        free(command);
    }
    return result;
}

static void add_results(json_t *results, const check_plan *plan, const check_plugin *plugin,
                        const check_procedure *procedure)
{
    for (size_t i = 0; i < procedure->finding_count; i++)
        json_array_append_new(results,
                              finding_result(plan, plugin, procedure, &procedure->findings[i]));
    if (procedure->claims && procedure->verdict == VERDICT_INCONCLUSIVE && procedure->advice)
        json_array_append_new(
            results, json_pack("{ss ss so s[o]}", "ruleId", untested_rule, "level", "warning",
                               "message", message("%s: %s", procedure->name, procedure->advice),
                               "locations", location(plugin, procedure, NULL)));
}

static void add_remedy(json_t *results, const check_report *report, const check_plugin *plugin)
{
    char *remedy = describe_remedy(plugin);
    char *line = policy_line(plugin->remedy.policy ? report->overrides : NULL);
    if (remedy)
        json_array_append_new(
            results,
            json_pack("{ss ss so s[{s{so}}]}", "ruleId", remedy_rule, "level", "note", "message",
                      message("%s%s%s", remedy, line ? " " : "", line ? line : ""), "locations",
                      "physicalLocation", "artifactLocation", artifact(plugin->path)));
    free(remedy);
    free(line);
}

static json_t *rule(const char *id, const char *meaning)
{
    return json_pack("{ss so}", "id", id, "shortDescription", message("%s.", meaning));
}

json_t *check_as_sarif(check_outcome checked)
{
    const check_report *report = checked.report;
    json_t *rules = json_array();
    for (check_kind kind = 0; kind < CHECK_KIND_COUNT; kind++)
        json_array_append_new(rules, rule(check_kind_name(kind), check_kind_meaning(kind)));
    json_array_append_new(rules, rule(untested_rule, "A claim could not be tested"));
    json_array_append_new(rules,
                          rule(remedy_rule, "The loosest override that is enough for a plugin"));

    json_t *results = json_array();
    for (size_t i = 0; i < report->plugin_count; i++)
        for (size_t k = 0; k < report->plugins[i].procedure_count; k++)
            add_results(results, checked.plan, &report->plugins[i],
                        &report->plugins[i].procedures[k]);
    for (size_t i = 0; i < report->plugin_count; i++)
        add_remedy(results, report, &report->plugins[i]);

    json_t *run = json_pack("{s{s{ss ss so}} s[{sb si}] so s{sI so}}",                  //
                            "tool", "driver", "name", "laneway", "version", LW_VERSION, //
                            "rules", rules,                                             //
                            "invocations", "executionSuccessful", !report->interrupted, //
                            "exitCode", report->status,                                 //
                            "results", results,                                         //
                            "properties", "seed", (json_int_t)checked.plan->seed,       //
                            "engineNote", json_text(report->engine_note));
    with_overrides(json_object_get(run, "properties"), report);
    return json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                     "version", "2.1.0", "runs", run);
}
