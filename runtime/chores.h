/* Work that must run on the lane: finalisers, the host's chores, and a teardown that waits for
 * them.
 *
 * It never runs in the middle of an operation. The operation adds it to this thread's list, and
 * settles the list as its last act. Then it runs at once, unless the thread is inside a call that
 * is off the lane or in a session: that plugin may be holding a lock which the work, or the lane's
 * holder, needs. So there it waits for the outermost such call to end.
 *
 * Work that is due holds its VM, which it may use. If the lane cannot be had for it, because a
 * deadline passed or memory was short, it goes back to that VM for a later collection. */
#ifndef LW_RUNTIME_CHORES_H
#define LW_RUNTIME_CHORES_H

#include "platform/compiler.h"

#include <laneway/later.h>

#include <stdbool.h>

/* Oldest first. Zero is empty. */
typedef struct lw_chores {
    lw_chore *first;
    lw_chore *last;
} lw_chores;

/* Empty between operations. */
extern LW_HIDDEN LW_THREAD_LOCAL lw_chores lw_unsettled;

/* `vm` may be NULL. */
void lw_chore_add(lw_chore *chore, lw_vm *vm);

/* Adds what has been posted to the VM, and what has gone back to it. */
void lw_chores_take(lw_vm *vm);

/* Adds the work that could not have the lane, and had no VM to go back to. */
void lw_chores_adopt_orphans(void);

/* For a chore that has ended, however it did. Takes NULL. */
void lw_chores_let_go(lw_vm *vm);

/* Moves one list to the end of another. */
void lw_chores_append(lw_chores *to, lw_chores *from);

void lw_chores_settle_some(void);

LW_INLINE void lw_chores_settle(void)
{
    if (LW_UNLIKELY(lw_unsettled.first))
        lw_chores_settle_some();
}

#endif
