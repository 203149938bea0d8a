/* The commands that deal with plugins. */
#include "cli/memory.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/print/table.h"
#include "cli/reports/description.h"
#include "cli/shell/shell.h"
#include "stress/calls/declarations.h"
#include "stress/text/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A script's output has only what the script asks to see. */
static void acknowledge(const shell *self, const char *deed, offer *const *files, size_t count)
{
    json_t *paths = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(paths, json_text(files[i]->path));
        if (self->on_terminal && !output_is_json())
            print_line("%s %s", deed, files[i]->path);
    }
    if (output_is_json())
        print_json(json_pack("{sO}", deed, paths));
    json_decref(paths);
}

/* What is loaded comes first, since its file may have changed or gone. */
static offer *find_plugin(shell *self, const char *name, problem *why)
{
    const machine *vm = self->vm;
    for (size_t i = 0; i < vm->count; i++)
        if (offer_is_named(vm->plugins[i].source, name, strlen(name)))
            return vm->plugins[i].source;
    for (size_t i = 0; i < vm->count; i++)
        if (listing_is_named(vm->plugins[i].listing, name) ||
            strcmp(vm->plugins[i].source->path, name) == 0)
            return vm->plugins[i].source;
    return finder_plugin(&self->index, name, why);
}

static offer *find_library(shell *self, words operands, problem *why)
{
    char *joined = NULL;
    offer *file = NULL;
    if (declarations_join(&(declarations){.texts = {operands.items + 1, operands.count - 1}},
                          &joined, why))
        file = places_offer(&self->index.search, operands.items[0], joined);
    free(joined);
    return file;
}

bool run_load(shell *self, words operands, problem *why)
{
    offer *file = operands.count > 1 ? find_library(self, operands, why)
                                     : find_plugin(self, operands.items[0], why);
    if (!file || !machine_load(self->vm, file, why))
        return false;
    places_prefer(&self->index.search, file);
    acknowledge(self, "loaded", &file, 1);
    return true;
}

bool run_unload(shell *self, words operands, problem *why)
{
    offer *file = find_plugin(self, operands.items[0], why);
    if (!file)
        return false;
    const loaded *plugin = machine_find(self->vm, file);
    if (!plugin)
        return problem_set(why, PROBLEM_USAGE, "%s is not loaded in VM %s", file->path,
                           self->vm->name);
    if (!machine_unload(self->vm, plugin, why))
        return false;
    acknowledge(self, "unloaded", &file, 1);
    return true;
}

/* All go before any comes back, so that a failure leaves none with its old code. */
static bool reload(machine *vm, offer *const *files, size_t count, problem *why)
{
    for (size_t i = count; i-- > 0;) {
        const loaded *plugin = machine_find(vm, files[i]);
        if (plugin && !machine_unload(vm, plugin, why))
            return false;
    }
    bool ok = true;
    problem later;
    for (size_t i = 0; i < count; i++)
        ok &= machine_load(vm, files[i], ok ? why : &later);
    return ok;
}

bool run_reload(shell *self, words operands, problem *why)
{
    machine *vm = self->vm;
    offer *named = operands.count ? find_plugin(self, operands.items[0], why) : NULL;
    if (operands.count && !named)
        return false;
    size_t count = named ? 1 : vm->count;
    offer **files = allocated(calloc(count + 1, sizeof *files));
    for (size_t i = 0; i < count; i++)
        files[i] = named ? named : vm->plugins[i].source;

    if (!machine_check_files(vm, why))
        remark("%s", why->text);
    bool ok = reload(vm, files, count, why);
    if (ok && named)
        places_prefer(&self->index.search, named);
    if (ok)
        acknowledge(self, "reloaded", files, count);
    free(files);
    return ok;
}

/* A file as :list shows it. */
typedef struct entry {
    const char *path;
    const listed_plugin *listing;
    const char *state;
} entry;

static entry entry_of_loaded(const loaded *plugin)
{
    return (entry){plugin->source->path, plugin->listing,
                   is_rebuilt(plugin) ? "rebuilt" : "loaded"};
}

static char *namespaces_of(const listed_plugin *listing)
{
    json_t *seen = json_object();
    char *text;
    size_t size;
    FILE *out = allocated(open_memstream(&text, &size));
    for (size_t i = 0; listing && i < listing->info.proc_count; i++) {
        const char *name = listing->procs[i].info.name;
        size_t length = strcspn(name, ".");
        if (name[length] && !json_object_getn(seen, name, length)) {
            fprintf(out, "%s%.*s", json_object_size(seen) ? " " : "", (int)length, name);
            json_object_setn_new_nocheck(seen, name, length, json_true());
        }
    }
    json_decref(seen);
    return allocated(text_finish(out, &text));
}

static void print_entries(const entry *entries, size_t count)
{
    table rows = {.alignments = "lrll"};
    table_headings(&rows, (const char *[]){"NAMESPACES", "PROCEDURES", "STATE", "FILE"});
    for (const entry *each = entries; each < entries + count; each++) {
        char *namespaces = namespaces_of(each->listing);
        table_cell(&rows, "%s", namespaces);
        table_cell(&rows, "%zu", each->listing ? each->listing->info.proc_count : 0);
        table_cell(&rows, "%s", each->state);
        table_cell(&rows, "%s", each->path);
        free(namespaces);
    }
    table_print(&rows);
    for (const entry *each = entries; each < entries + count; each++)
        if (each->listing && each->listing->failure)
            print_line("%s", each->listing->failure->text);
}

static json_t *json_entry(const entry *shown)
{
    const listed_plugin *listing = shown->listing;
    json_t *names = json_array();
    for (size_t i = 0; listing && i < listing->info.proc_count; i++)
        json_array_append_new(names, json_text(listing->procs[i].info.name));
    return json_pack("{so ss so so*}", "path", json_text(shown->path), "state", shown->state,
                     "procedures", names, "error",
                     listing && listing->failure ? json_problem(listing->failure) : NULL);
}

static json_t *json_entries(const entry *entries, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_entry(&entries[i]));
    return json_pack("{so}", "plugins", list);
}

bool run_list(shell *self, words operands, problem *why)
{
    (void)operands;
    const machine *vm = self->vm;
    offer **all = finder_list_all(&self->index, why);
    if (!all)
        return false;
    size_t room = vm->count;
    for (offer **file = all; *file; file++)
        room++;
    entry *entries = allocated(calloc(room + 1, sizeof *entries));
    size_t count = 0;
    for (; count < vm->count; count++)
        entries[count] = entry_of_loaded(&vm->plugins[count]);
    for (offer **file = all; *file; file++) {
        const listed_plugin *listing = (*file)->listing;
        if (!machine_find(vm, *file))
            entries[count++] = (entry){(*file)->path, listing,
                                       listing && listing->failure ? "broken" : "available"};
    }
    if (output_is_json())
        print_json(json_entries(entries, count));
    else
        print_entries(entries, count);
    free(entries);
    free(all);
    return true;
}

static const listed_plugin *listing_of(shell *self, offer *file, problem *why)
{
    const loaded *plugin = machine_find(self->vm, file);
    if (plugin && plugin->listing)
        return plugin->listing;
    return finder_list(&self->index, file, why) ? file->listing : NULL;
}

static const listed_plugin *listing_with(shell *self, const char *procedure, problem *why)
{
    for (size_t i = 0; i < self->vm->count; i++)
        if (listing_find(self->vm->plugins[i].listing, procedure))
            return self->vm->plugins[i].listing;
    const offer *file = finder_procedure(&self->index, procedure, why);
    return file ? file->listing : NULL;
}

static bool is_file_name(const char *name)
{
    return strchr(name, '/') || has_plugin_suffix(name) || fnmatch("*.so", name, 0) == 0 ||
           strstr(name, ".so.");
}

/* A word without a dot may be a plugin, or a C library's procedure. */
bool run_describe(shell *self, words operands, problem *why)
{
    const char *name = operands.items[0];
    offer *file = is_file_name(name) || !strchr(name, '.') ? find_plugin(self, name, why) : NULL;
    if (!file && is_file_name(name))
        return false;
    problem later;
    const listed_plugin *listing = file
                                       ? listing_of(self, file, why)
                                       : listing_with(self, name, strchr(name, '.') ? why : &later);
    if (!listing)
        return false;
    if (listing->failure) {
        *why = *listing->failure;
        why->kind = PROBLEM_LOAD;
        return false;
    }
    listed_plugin shown = *listing;
    if (!file) {
        shown.procs = (listed_proc *)listing_find(listing, name);
        shown.info.proc_count = 1;
    }
    if (output_is_json())
        print_json(json_plugin(&shown));
    else if (file)
        print_plugin(&shown);
    else
        print_procedures(&shown);
    return true;
}
