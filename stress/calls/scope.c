#include "stress/calls/scope.h"

#include "stress/text/names.h"

#include <stdlib.h>

bool scope_open(scope *opened, words paths, const lw_load_options *options, problem *why)
{
    *opened = (scope){.plugins = calloc(paths.count + 1, sizeof(lw_plugin *))};
    if (!opened->plugins || lw_vm_create(NULL, &opened->vm) != LW_OK)
        return problem_no_memory(why);

    lw_status status = lw_load_all(opened->vm, paths.count, (const char *const *)paths.items,
                                   options, opened->plugins);
    if (status != LW_OK)
        return problem_from_vm(why, PROBLEM_LOAD, opened->vm, status);
    opened->count = paths.count;
    return true;
}

void scope_close(scope *opened)
{
    if (opened->vm)
        lw_vm_destroy(opened->vm);
    free(opened->plugins);
    *opened = (scope){0};
}

/* The name of the scope's procedure at `index`, counting through its plugins; NULL past the end. */
static const char *name_in_scope(const void *data, size_t index)
{
    const scope *where = data;
    for (size_t i = 0; i < where->count; i++) {
        lw_proc *proc = lw_plugin_proc(where->plugins[i], index);
        if (proc)
            return lw_describe(proc)->name;
        index -= lw_plugin_describe(where->plugins[i])->proc_count;
    }
    return NULL;
}

lw_proc *scope_find(const scope *where, const char *name, problem *why)
{
    lw_proc *proc = lw_find(where->vm, name);
    if (!proc) {
        problem_from_vm(why, PROBLEM_PROCEDURE, where->vm, LW_OK);
        if (!suggest_names(name, name_in_scope, where, why))
            problem_append(why, "; 'laneway inspect' lists a plugin's procedures");
        return NULL;
    }
    if (!lw_describe(proc)->signature) {
        problem_set(why, PROBLEM_PROCEDURE, "%s", lw_describe(proc)->problem);
        return NULL;
    }
    return proc;
}
