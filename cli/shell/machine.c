#include "cli/shell/machine.h"

#include "cli/memory.h"
#include "cli/print/output.h"
#include "stress/catalogue/sanitizer.h"
#include "stress/text/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void forget_plugins(machine *vm)
{
    for (size_t i = 0; i < vm->count; i++)
        free(vm->plugins[i].mapped);
    free(vm->plugins);
    vm->plugins = NULL;
    vm->count = 0;
}

bool machine_tell_of_loss(const machine *vm, const char *during, problem *why)
{
    const problem how = *why;
    return problem_set(why, PROBLEM_PLUGIN, "VM %s %s %s; its plugins and their state are lost",
                       vm->name, how.text, vm->child.mark.begun ? during : "while it was idle");
}

bool machine_send(machine *vm, order given, const char *text, problem *why)
{
    if (!vm->child.id && !process_start(&vm->child, vm->index->options.policy, why))
        return false;
    if (!process_ask(&vm->child, given, text, why)) {
        forget_plugins(vm);
        return false;
    }
    if (vm->child.head.kind == REPLY_MUTE) {
        remark("cannot write to standard output");
        _Exit(EXIT_TROUBLE);
    }
    return true;
}

bool machine_ask(machine *vm, order given, const char *text, const char *during, problem *why)
{
    if (!machine_check_files(vm, why))
        return false;
    if (!machine_send(vm, given, text, why))
        return why->kind == PROBLEM_PLUGIN && machine_tell_of_loss(vm, during, why);
    if (vm->child.head.kind != REPLY_FAILED)
        return true;
    const problem *told = (const problem *)vm->child.text;
    problem_set(why, PROBLEM_LOAD, "%.*s", (int)sizeof told->text, told->text);
    why->status = told->status;
    return false;
}

static bool ask_to_load(machine *vm, const offer *file, problem *why)
{
    char during[PATH_MAX + 32];
    snprintf(during, sizeof during, "while loading %s", file->path);
    char *text;
    order given = {.kind = ORDER_LOAD};
    FILE *out = allocated(open_memstream(&text, &given.size));
    fprintf(out, "%s%c", file->path, '\0');
    if (file->declarations)
        fprintf(out, "%s%c", file->declarations, '\0');
    bool ok = machine_ask(vm, given, allocated(text_finish(out, &text)), during, why);
    free(text);
    if (!ok && why->kind == PROBLEM_PLUGIN)
        why->kind = PROBLEM_LOAD;
    return ok;
}

bool machine_load(machine *vm, offer *file, problem *why)
{
    const loaded *present = machine_find(vm, file);
    if (present && is_rebuilt(present))
        return problem_set(why, PROBLEM_LOAD,
                           "%s has been rebuilt, and VM %s has its old code; :reload gives the new",
                           file->path, vm->name);
    if (present)
        return true;
    if (!sanitizer_none_missing((words){&file->path, 1}, why) || !ask_to_load(vm, file, why))
        return false;
    size_t path_size = strlen(vm->child.text) + 1;
    if (path_size <= vm->child.head.size)
        strays_narrow(vm->unmatched, vm->child.text + path_size, vm->child.head.size - path_size);
    if (vm->child.head.index < vm->count)
        return true; /* it is there under another name */

    loaded added = {.source = file, .mapped = allocated(strdup(vm->child.text))};
    stat(added.mapped, &added.file);
    offer_look(file);
    if (file->listing && file->listing->failure)
        file->listing = NULL; /* whatever it lacked has come */
    problem ignored;
    if (finder_list(vm->index, file, &ignored))
        added.listing = file->listing;
    vm->plugins = allocated(reallocarray(vm->plugins, vm->count + 1, sizeof added));
    vm->plugins[vm->count++] = added;
    return true;
}

bool machine_unload(machine *vm, const loaded *plugin, problem *why)
{
    size_t index = (size_t)(plugin - vm->plugins);
    char during[PATH_MAX + 32];
    snprintf(during, sizeof during, "while unloading %s", plugin->source->path);
    if (!machine_ask(vm, (order){.kind = ORDER_UNLOAD, .index = index}, "", during, why))
        return false;
    loaded *gone = &vm->plugins[index];
    free(gone->mapped);
    memmove(gone, gone + 1, (--vm->count - index) * sizeof *gone);
    return true;
}

loaded *machine_find(const machine *vm, const offer *file)
{
    for (size_t i = 0; i < vm->count; i++) {
        loaded *each = &vm->plugins[i];
        if (each->source == file || (!file->declarations && !each->source->declarations &&
                                     is_same_file(&each->file, &file->file)))
            return each;
    }
    return NULL;
}

bool is_rebuilt(const loaded *plugin)
{
    const char *path = *plugin->source->path == '/' ? plugin->source->path : plugin->mapped;
    struct stat now;
    return stat(path, &now) == 0 &&
           !(is_same_file(&plugin->file, &now) && is_same_content(&plugin->file, &now));
}

static bool is_overwritten(const loaded *plugin)
{
    struct stat now;
    return stat(plugin->mapped, &now) == 0 && is_same_file(&plugin->file, &now) &&
           !is_same_content(&plugin->file, &now);
}

bool machine_check_files(machine *vm, problem *why)
{
    for (size_t i = 0; i < vm->count; i++) {
        if (!is_overwritten(&vm->plugins[i]))
            continue;
        problem_set(why, PROBLEM_PLUGIN,
                    "%s was overwritten in place while it was loaded, so VM %s starts afresh and "
                    "its state is lost; replacing the file with a new one would keep it",
                    vm->plugins[i].mapped, vm->name);
        why->status = LW_FILE_CHANGED;
        process_kill(&vm->child);
        forget_plugins(vm);
        return false;
    }
    return true;
}

void machine_remark_on_old_code(machine *vm)
{
    for (size_t i = 0; i < vm->count; i++) {
        loaded *each = &vm->plugins[i];
        if (!each->known_to_be_old && (each->known_to_be_old = is_rebuilt(each)))
            remark("%s has been rebuilt; VM %s runs its old code until :reload", each->source->path,
                   vm->name);
    }
}

bool machine_close(machine *vm, problem *why)
{
    problem ignored;
    if (!machine_check_files(vm, &ignored) || !vm->child.id)
        return true;
    forget_plugins(vm);
    return process_close(&vm->child, why) || machine_tell_of_loss(vm, "as it was closed", why);
}
