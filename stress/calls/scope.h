/* A VM with the plugins in which a call's name is looked up. */
#ifndef STRESS_CALLS_SCOPE_H
#define STRESS_CALLS_SCOPE_H

#include "stress/text/problem.h"
#include "stress/text/words.h"

#include <laneway/plugin.h>

typedef struct scope {
    lw_vm *vm;
    lw_plugin **plugins;
    size_t count;
    /* If set, runs whenever a plugin calls a method of an object that was written as an argument.
     */
    void (*on_callback)(void *data);
    void *callback_data;
} scope;

/* Creates a VM and loads all the files. `options` may be NULL. Whether or not it
 * succeeds, scope_close releases what it made. */
bool scope_open(scope *opened, words paths, const lw_load_options *options, problem *why);

void scope_close(scope *opened);

/* A procedure that can be called; else NULL, and `why` offers the nearest names. */
lw_proc *scope_find(const scope *where, const char *name, problem *why);

#endif
