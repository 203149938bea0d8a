#include "cli/check/report.h"

#include "cli/print/json.h"

#include <stdlib.h>

static json_t *json_witness(const check_plan *plan, const check_witness *witness)
{
    if (!witness)
        return json_null();
    json_t *timeline = json_array();
    for (size_t i = 0; i < witness->moment_count; i++)
        json_array_append_new(timeline,
                              json_pack("{si so}", "vm", (int)witness->timeline[i].column + 1,
                                        "text", json_text(witness->timeline[i].text)));
    char *command = replay_command(plan, witness);
    json_t *object = json_pack("{so so so so so}",                       //
                               "timeline", timeline,                     //
                               "expected", json_text(witness->expected), //
                               "actual", json_text(witness->actual),     //
                               "replay", json_text(witness->replay),     //
                               "command", json_text(command));
    free(command);
    return object;
}

static json_t *json_finding(const check_plan *plan, const check_finding *finding)
{
    json_t *locations = json_array();
    json_t *accesses = json_array();
    for (size_t i = 0; i < finding->location_count; i++) {
        const check_location *each = &finding->locations[i];
        json_array_append_new(locations, json_text(each->text));
        json_array_append_new(accesses, json_pack("{so so}", "function", json_text(each->function),
                                                  "action", json_text(each->action)));
    }
    return json_pack("{ss so so so so so so sb sb so}",      //
                     "kind", check_kind_name(finding->kind), //
                     "object", json_text(finding->object),   //
                     "locations", locations,                 //
                     "accesses", accesses,                   //
                     "name", json_text(finding->name),       //
                     "summary", json_text(finding->summary), //
                     "partner", json_text(finding->partner), //
                     "certain", finding->certain,            //
                     "accepted", finding->accepted,          //
                     "witness", json_witness(plan, finding->witness));
}

static json_t *json_procedure(const check_plan *plan, const check_procedure *procedure)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < procedure->finding_count; i++)
        json_array_append_new(findings, json_finding(plan, &procedure->findings[i]));
    return json_pack("{so ss so ss so sb so sb s{sI sI sI sI}}",           //
                     "name", json_text(procedure->name),                   //
                     "declared", lw_declaration_name(procedure->declared), //
                     "policy", json_text(procedure->policy_name),          //
                     "verdict", check_verdict_name(procedure->verdict),    //
                     "findings", findings,                                 //
                     "claims", procedure->claims,                          //
                     "advice", json_text(procedure->advice),               //
                     "proposed", procedure->proposed,                      //
                     "exercised",                                          //
                     "calls", (json_int_t)procedure->calls,                //
                     "refusals", (json_int_t)procedure->refusals,          //
                     "partners", (json_int_t)procedure->partners,          //
                     "schedules", (json_int_t)procedure->schedules);
}

static json_t *json_remedy(const check_plugin *plugin)
{
    if (!plugin->remedy.reason)
        return json_null();
    return json_pack("{so so}", "policy", json_text(plugin->remedy.policy), "reason",
                     json_text(plugin->remedy.reason));
}

json_t *with_overrides(json_t *object, const check_report *report)
{
    char *line = policy_line(report->overrides);
    json_object_set_new(object, "overrides", json_text(report->overrides));
    json_object_set_new(object, "policy_line", json_text(line));
    free(line);
    return object;
}

static json_t *json_plugin(const check_plan *plan, const check_plugin *plugin)
{
    json_t *procedures = json_array();
    for (size_t i = 0; i < plugin->procedure_count; i++)
        json_array_append_new(procedures, json_procedure(plan, &plugin->procedures[i]));
    return json_pack("{so so so so}", "path", json_text(plugin->path), "procedures", procedures,
                     "proposal", json_text(plugin->proposal), "override", json_remedy(plugin));
}

json_t *check_as_json(check_outcome checked)
{
    static const char *const engines[] = {
        [ENGINE_RECORDER] = "recorder", [ENGINE_THREADS] = "threads", [ENGINE_TSAN] = "tsan"};
    const check_report *report = checked.report;
    json_t *plugins = json_array();
    for (size_t i = 0; i < report->plugin_count; i++)
        json_array_append_new(plugins, json_plugin(checked.plan, &report->plugins[i]));
    json_t *object = json_pack("{so sI ss so sb sb si}",                      //
                               "plugins", plugins,                            //
                               "seed", (json_int_t)checked.plan->seed,        //
                               "engine", engines[report->engine],             //
                               "engine_note", json_text(report->engine_note), //
                               "sandbox", !checked.plan->without_sandbox,     //
                               "interrupted", report->interrupted,            //
                               "status", report->status);
    return with_overrides(object, report);
}
