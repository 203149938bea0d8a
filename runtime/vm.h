#ifndef LW_RUNTIME_VM_H
#define LW_RUNTIME_VM_H

#include "runtime/failure.h"
#include "runtime/methods.h"
#include "runtime/names.h"
#include "sessions/frames.h"

#include <laneway/later.h>
#include <laneway/plugin.h>

#include <stdatomic.h>

#ifdef NDEBUG
enum { LW_DETECT_MISUSE = false };
#else
enum { LW_DETECT_MISUSE = true };
#endif

struct lw_vm {
    lw_failure failure;
    struct lw_root *values; /* newest first */
    lw_plugin *oldest_plugin;
    lw_plugin *newest_plugin;
    struct lw_host_proc *hosts; /* the host's definitions, newest first */
    lw_names host_names;
    lw_methods methods;
    lw_vm_options options;

    /* Any thread may add to these two. */
    _Atomic(struct lw_root *) released;
    _Atomic(lw_chore *) chores;

    _Atomic(const struct lw_seat *) user; /* the thread in a call; only without NDEBUG */
};

/* Whether another thread is seen to be in one of the VM's calls. Then even the VM's failure is not
 * this thread's to write. */
static inline bool lw_vm_is_misused(const lw_vm *vm)
{
    const struct lw_seat *user = atomic_load_explicit(&vm->user, memory_order_relaxed);
    return LW_DETECT_MISUSE && user && user != lw_top->seat;
}

/* For a VM that is being destroyed: runs its chores, or else leaves them to any later collection.
 */
void lw_vm_finish_chores(lw_vm *vm);

/* lw_find, but records no failure. */
lw_proc *lw_vm_search(lw_vm *vm, const char *name, lw_match *match);

#endif
