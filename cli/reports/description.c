#include "cli/reports/description.h"

#include "cli/memory.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/print/table.h"
#include "cli/reports/classes.h"
#include "stress/text/text.h"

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
    if (info->signature && info->prototype)
        table_cell(rows, "(%s) -> %s, for %s", info->arguments, info->returns, info->prototype);
    else if (info->signature)
        table_cell(rows, "(%s) -> %s", info->signature->count ? info->arguments : "",
                   info->signature->result.text);
    else if (info->prototype)
        table_cell(rows, "%s cannot be called [%zu]", info->prototype,
                   note_number(list, info->problem));
    else
        table_cell(rows, "cannot be called [%zu]", note_number(list, info->problem));
}

void print_procedures(const listed_plugin *plugin)
{
    const lw_plugin_info *info = &plugin->info;
    notes list = {.texts = allocated(calloc(2 * info->proc_count, sizeof(char *)))};
    table rows = {.alignments = "lllll"};
    table_headings(&rows, (const char *[]){"PROCEDURE", "DECLARED", "POLICY", "WHY", "SIGNATURE"});
    for (size_t i = 0; i < info->proc_count; i++)
        add_row(&rows, &plugin->procs[i].info, &list);
    table_print(&rows);
    fputc('\n', output());
    for (size_t i = 0; i < list.count; i++)
        print_line("[%zu] %s", i + 1, list.texts[i]);
    free(list.texts);
}

void print_plugin(const listed_plugin *plugin)
{
    const lw_plugin_info *info = &plugin->info;
    print_line("%s", info->path);
    fprintf(output(), "%zu procedure%s, ", info->proc_count, plural(info->proc_count));
    if (info->id)
        print_line("V%d manifest, id %s", info->manifest_version, info->id);
    else if (info->manifest_version)
        print_line("V%d manifest with no valid id", info->manifest_version);
    else
        print_line("no manifest");
    if (info->proc_count > 0) {
        fputc('\n', output());
        print_procedures(plugin);
    }
    print_classes(plugin);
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
    return json_pack("{so ss so so so so so so so}",                  //
                     "name", json_text(info->name),                   //
                     "declared", lw_declaration_name(info->declared), //
                     "policy", json_text(info->policy_name),          //
                     "reason", json_text(info->reason),               //
                     "returns", json_text(info->returns),             //
                     "arguments", json_text(info->arguments),         //
                     "prototype", json_text(info->prototype),         //
                     "parameters", json_parameters(info->signature),  //
                     "problem", json_text(info->problem));
}

json_t *json_plugin(const listed_plugin *plugin)
{
    const lw_plugin_info *info = &plugin->info;
    json_t *procedures = json_array();
    for (size_t i = 0; i < info->proc_count; i++)
        json_array_append_new(procedures, json_procedure(&plugin->procs[i].info));
    return json_pack("{so so si so so}",                         //
                     "path", json_text(info->path),              //
                     "id", json_text(info->id),                  //
                     "manifest_version", info->manifest_version, //
                     "procedures", procedures,                   //
                     "classes", json_classes(plugin));
}
