/* laneway inspect: what each procedure declares, and the policy that it gets. */
#include "cli/hosting.h"
#include "cli/json.h"
#include "cli/memory.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/table.h"

#include <stdlib.h>
#include <string.h>

/* Most procedures share their reason, so each is printed once, as a numbered note. */
typedef struct notes {
    const char **texts;
    size_t count;
} notes;

static size_t note_number(notes *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->texts[i], text) == 0)
            return i + 1;
    list->texts[list->count] = text;
    return ++list->count;
}

static void add_row(table *rows, const lw_proc_info *info, notes *list)
{
    table_cell(rows, "%s", info->name);
    table_cell(rows, "%s", lw_declaration_name(info->declared));
    table_cell(rows, "%s", info->policy_name);
    table_cell(rows, "[%zu]", note_number(list, info->reason));
    if (info->signature)
        table_cell(rows, "(%s) -> %s", info->signature->count ? info->arguments : "",
                   info->signature->result.text);
    else
        table_cell(rows, "cannot be called [%zu]", note_number(list, info->problem));
}

static void print_plugin(const listed_plugin *plugin)
{
    const lw_plugin_info *info = &plugin->info;
    print_line("%s", info->path);
    fprintf(output(), "%zu procedure%s, ", info->proc_count, info->proc_count == 1 ? "" : "s");
    if (info->id)
        print_line("V%d manifest, id %s", info->manifest_version, info->id);
    else if (info->manifest_version)
        print_line("V%d manifest with no valid id", info->manifest_version);
    else
        print_line("no manifest");
    if (info->proc_count == 0)
        return;

    notes list = {.texts = allocated(calloc(2 * info->proc_count, sizeof(char *)))};
    table rows = {.alignments = "lllll"};
    table_headings(&rows, (const char *[]){"PROCEDURE", "DECLARED", "POLICY", "WHY", "SIGNATURE"});
    for (size_t i = 0; i < info->proc_count; i++)
        add_row(&rows, &plugin->procs[i].info, &list);
    fputc('\n', output());
    table_print(&rows);
    fputc('\n', output());
    for (size_t i = 0; i < list.count; i++)
        print_line("[%zu] %s", i + 1, list.texts[i]);
    free(list.texts);
}

static json_t *json_parameters(const lw_signature *signature)
{
    if (!signature)
        return json_null();
    json_t *list = json_array();
    for (size_t i = 0; i < signature->count; i++) {
        const lw_parameter *each = &signature->parameters[i];
        json_array_append_new(list, json_pack("{so so sb sb so}",                 //
                                              "name", json_text(each->name),      //
                                              "type", json_text(each->type.text), //
                                              "optional", each->optional,         //
                                              "exposed", each->exposed,           //
                                              "default", json_text(each->fallback)));
    }
    return list;
}

static json_t *json_procedure(const lw_proc_info *info)
{
    return json_pack("{so ss so so so so so so}",                     //
                     "name", json_text(info->name),                   //
                     "declared", lw_declaration_name(info->declared), //
                     "policy", json_text(info->policy_name),          //
                     "reason", json_text(info->reason),               //
                     "returns", json_text(info->returns),             //
                     "arguments", json_text(info->arguments),         //
                     "parameters", json_parameters(info->signature),  //
                     "problem", json_text(info->problem));
}

static json_t *json_plugin(const listed_plugin *plugin)
{
    const lw_plugin_info *info = &plugin->info;
    json_t *procedures = json_array();
    for (size_t i = 0; i < info->proc_count; i++)
        json_array_append_new(procedures, json_procedure(&plugin->procs[i].info));
    return json_pack("{so so si so}",                            //
                     "path", json_text(info->path),              //
                     "id", json_text(info->id),                  //
                     "manifest_version", info->manifest_version, //
                     "procedures", procedures);
}

/* A file that does not load spoils only its own entry; the first such failure is also "error". */
static void add_failure(json_t *report, const char *path, const problem *why)
{
    json_t *error = json_problem(why);
    if (!json_object_get(report, "error"))
        json_object_set(report, "error", error);
    json_array_append_new(
        json_object_get(report, "plugins"),
        json_pack("{so s[] so}", "path", json_text(path), "procedures", "error", error));
}

static void print_catalogue(const catalogue *listed)
{
    json_t *report = json_pack("{s[]}", "plugins");
    const char *gap = "";
    for (size_t i = 0; i < listed->count; i++) {
        const listed_plugin *each = &listed->plugins[i];
        if (each->failure) {
            remark("%s", each->failure->text);
            add_failure(report, each->info.path, each->failure);
        } else if (output_is_json()) {
            json_array_append_new(json_object_get(report, "plugins"), json_plugin(each));
        } else {
            fputs(gap, output());
            gap = "\n";
            print_plugin(each);
        }
    }
    if (output_is_json())
        print_json(json_incref(report));
    json_decref(report);
}

static exit_status inspect(const catalogue_plan *plan, catalogue *listed)
{
    problem why;
    bool all_loaded = catalogue_read(listed, plan, &why);
    if (listed->count < plan->paths.count)
        return fail_with(&why);
    print_catalogue(listed);
    if (!all_loaded)
        return EXIT_TROUBLE;
    remark_on_strays(listed);
    if (!listed->aftermath)
        return EXIT_WELL;
    remark("%s", listed->aftermath->text);
    return EXIT_UNTESTED;
}

exit_status command_inspect(int argc, char **argv)
{
    catalogue_plan plan = {.audible = true, .without_addresses = true};
    declarations declared = {0};
    const syntax rules = {
        .operands = "PLUGIN...",
        .fewest_operands = 1,
        .description = "Lists each procedure's signature, the policy that it declares, the one\n"
                       "that it gets, and why. Loads the plugins in the sandbox, and calls no\n"
                       "procedure.\n",
        .options = (option_spec[]){POLICY_OPTION(&plan.options.policy),
                                   DECLARE_OPTIONS(&declared),
                                   NO_SANDBOX_OPTION(&plan.unconfined),
                                   {0}},
    };
    exit_status status;
    catalogue listed = {0};
    problem why;
    if (options_parse(&rules, argc, argv, &plan.paths, &status))
        status = gather_declarations(&declared, &plan.options, &why) ? inspect(&plan, &listed)
                                                                     : fail_with(&why);
    catalogue_free(&listed);
    release_declarations(&declared, &plan.options);
    return status;
}
