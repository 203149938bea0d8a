/* Loads that fail at their last file, after the user's plugins have made their sessions. */
#include "stress/driver/worker.h"

#include <stdlib.h>
#include <string.h>

static const char not_a_plugin[] = "/dev/null";

/* `before` is the VM's station, or NULL if the VM is empty. */
static bool is_as_before(const trial *run, lw_vm *vm, const station *before, problem *why)
{
    for (size_t i = 0; i < run->plan->calls.count; i++) {
        const char *name = stress_line(run->plan, i)->call.items[0];
        if (lw_find(vm, name) != (before ? station_call(before, run, i)->proc : NULL))
            return problem_set(why, PROBLEM_LOAD, "a failed load %s %s",
                               before ? "lost or replaced" : "left the VM with", name);
    }
    return true;
}

static bool fails_cleanly(const trial *run, const char **paths, lw_vm *vm, const station *before,
                          problem *why)
{
    if (lw_load_all(vm, run->plan->paths.count + 1, paths, &run->plan->options, NULL) == LW_OK)
        return problem_set(why, PROBLEM_LOAD, "a load that included %s succeeded", not_a_plugin);
    return is_as_before(run, vm, before, why);
}

bool check_rollback(const trial *run, const station *place, problem *why)
{
    words good = run->plan->paths;
    const char **paths = calloc(good.count + 1, sizeof *paths);
    lw_vm *empty = NULL;
    bool ok = paths && lw_vm_create(NULL, &empty) == LW_OK;
    if (ok) {
        memcpy(paths, good.items, good.count * sizeof *paths);
        paths[good.count] = not_a_plugin;
        ok = fails_cleanly(run, paths, empty, NULL, why) &&
             (!place || fails_cleanly(run, paths, place->where.vm, place, why));
        lw_vm_destroy(empty);
    } else {
        problem_no_memory(why);
    }
    free(paths);
    return ok;
}
