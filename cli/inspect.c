/* laneway inspect: what each procedure declares, and the policy that it gets. */
#include "cli/hosting.h"
#include "cli/json.h"
#include "cli/memory.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/table.h"

#include <laneway/plugin.h>

#include <stdlib.h>
#include <string.h>

static const lw_proc_info *procedure_at(lw_plugin *plugin, size_t index)
{
    return lw_describe(lw_plugin_proc(plugin, index));
}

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
    table_cell(rows, "%s", lw_policy_name(info->policy));
    table_cell(rows, "[%zu]", note_number(list, info->reason));
    if (info->signature)
        table_cell(rows, "(%s) -> %s", info->signature->count ? info->arguments : "",
                   info->signature->result.text);
    else
        table_cell(rows, "cannot be called [%zu]", note_number(list, info->problem));
}

static void print_plugin(lw_plugin *plugin)
{
    const lw_plugin_info *info = lw_plugin_describe(plugin);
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
        add_row(&rows, procedure_at(plugin, i), &list);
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
    return json_pack("{so ss ss so so so so so}",                     //
                     "name", json_text(info->name),                   //
                     "declared", lw_declaration_name(info->declared), //
                     "policy", lw_policy_name(info->policy),          //
                     "reason", json_text(info->reason),               //
                     "returns", json_text(info->returns),             //
                     "arguments", json_text(info->arguments),         //
                     "parameters", json_parameters(info->signature),  //
                     "problem", json_text(info->problem));
}

static json_t *json_plugin(lw_plugin *plugin)
{
    const lw_plugin_info *info = lw_plugin_describe(plugin);
    json_t *procedures = json_array();
    for (size_t i = 0; i < info->proc_count; i++)
        json_array_append_new(procedures, json_procedure(procedure_at(plugin, i)));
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

static exit_status inspect(lw_vm *vm, words paths, const char *policy, json_t *report)
{
    lw_load_options options = {.size = sizeof options, .policy = policy};
    size_t loaded = 0;
    for (size_t i = 0; i < paths.count; i++) {
        lw_plugin *plugin;
        plugin_running(paths.items[i]);
        lw_status status = lw_load(vm, paths.items[i], &options, &plugin);
        if (status != LW_OK) {
            problem why;
            problem_from_vm(&why, PROBLEM_LOAD, vm, status);
            remark("%s", why.text);
            add_failure(report, paths.items[i], &why);
            continue;
        }
        if (output_is_json()) {
            json_array_append_new(json_object_get(report, "plugins"), json_plugin(plugin));
        } else {
            fputs(loaded ? "\n" : "", output());
            print_plugin(plugin);
        }
        loaded++;
    }
    if (loaded < paths.count)
        return EXIT_TROUBLE;
    remark_on_unmatched_targets(vm, policy);
    return EXIT_WELL;
}

exit_status command_inspect(int argc, char **argv)
{
    const char *policy = NULL;
    const syntax rules = {
        .operands = "PLUGIN...",
        .fewest_operands = 1,
        .description = "Lists each procedure's signature, the policy that it declares, the one\n"
                       "that it gets, and why. Loads the plugins, but calls no procedure.\n",
        .options = (option_spec[]){POLICY_OPTION(&policy), {0}},
    };
    words paths;
    exit_status status;
    if (!options_parse(&rules, argc, argv, &paths, &status))
        return status;

    lw_vm *vm;
    lw_status created = lw_vm_create(NULL, &vm);
    if (created != LW_OK)
        return fail(PROBLEM_SYSTEM, "%s", lw_status_text(created));
    json_t *report = json_pack("{s[]}", "plugins");
    status = inspect(vm, paths, policy, report);
    plugin_running("a session's destroy hook");
    lw_vm_destroy(vm);
    plugin_running(NULL);

    if (output_is_json())
        print_json(json_incref(report));
    json_decref(report);
    return status;
}
