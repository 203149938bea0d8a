/* For collectors: ways for any thread to let go of something of a VM's without waiting. What is
 * left to do is done by the VM's thread, in lw_vm_collect, lw_value_create and lw_vm_destroy. */
#ifndef LANEWAY_LATER_H
#define LANEWAY_LATER_H

#include <laneway/value.h>

/* The host's own, usually part of a larger struct. It is Laneway's from lw_vm_post until `run`. */
typedef struct lw_chore {
    void (*run)(struct lw_chore *chore);
    struct lw_chore *next;
    lw_vm *vm;
    struct lw_lane *lane;
} lw_chore;

LW_BEGIN_DECLS

/* lw_value_destroy, later. It never blocks or allocates. The VM must outlive it. [any thread] */
LW_API void lw_value_release(lw_value *value);

/* Has the chore run later, on the process-wide lane, as a finaliser of the host's own values must.
 * It never blocks or allocates. The VM must outlive it. [any thread] */
LW_API void lw_vm_post(lw_vm *vm, lw_chore *chore);

/* Destroys the released values and runs the chores, oldest first. Inside a call that is not legacy,
 * chores wait for its end, as finalisers do. [VM's thread] [may wait] [runs plugin] */
LW_API void lw_vm_collect(lw_vm *vm);

LW_END_DECLS

#endif
