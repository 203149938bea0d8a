#ifndef LW_RUNTIME_VM_H
#define LW_RUNTIME_VM_H

#include "runtime/classes/classes.h"
#include "runtime/classes/methods.h"
#include "runtime/failure.h"
#include "runtime/names.h"
#include "sessions/frames.h"

#include <laneway/later.h>
#include <laneway/plugin.h>
#include <laneway/say.h>

#include <stdatomic.h>

#ifdef NDEBUG
enum { LW_DETECT_MISUSE = false };
#else
enum { LW_DETECT_MISUSE = true };
#endif

struct lw_image;

struct lw_vm {
    lw_chore teardown;   /* set once it is being destroyed */
    atomic_size_t holds; /* the host's, or then the teardown's; and each chore's that is due */
    _Atomic(lw_chore *) overdue;
    lw_failure failure;
    struct lw_root *values; /* newest first */
    lw_plugin *oldest_plugin;
    lw_plugin *newest_plugin;
    size_t removals;            /* of plugins: what was found before one may have gone */
    struct lw_host_proc *hosts; /* the host's definitions, newest first */
    lw_names host_names;
    lw_classes host_classes;
    lw_methods methods;
    lw_say_function *say;
    void *say_data;
    lw_vm_options options;
    size_t suspended_calls;

    /* Any thread may add to these two. */
    _Atomic(struct lw_root *) released;
    _Atomic(lw_chore *) chores;

    _Atomic(const struct lw_caller *) user; /* the thread in a call; only without NDEBUG */
};

/* Whether another thread is seen to be in one of the VM's calls. Then even the VM's failure is not
 * this thread's to write. */
static inline bool lw_vm_is_misused(const lw_vm *vm)
{
    const struct lw_caller *user = atomic_load_explicit(&vm->user, memory_order_relaxed);
    return LW_DETECT_MISUSE && user && user != lw_top->caller;
}

/* A procedure of the VM, and of `image` unless that is NULL, that is in a call; or NULL. */
const lw_proc *lw_vm_running(const lw_vm *vm, const struct lw_image *image);

/* lw_find, but gives a status and records no failure. `match` starts at zero. */
lw_status lw_vm_search(lw_vm *vm, const char *name, lw_match *match, lw_proc **proc);

#endif
