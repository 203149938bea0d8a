/* Work that must wait for a quiet moment: finalisers and the host's chores, each on its lane, and a
 * teardown that waits for them.
 *
 * It never runs in the middle of an operation. The operation adds it to this thread's list, and
 * settles the list as its last act. Then it runs at once, unless the thread is inside a call that
 * is off its lane or in a session: that call may be holding a lock or a lane which the work, or its
 * lane's holder, needs. So there it waits for the outermost such call to end.
 *
 * Work that is due holds its VM, which it may use. If its lane cannot be had, because a
 * deadline passed or memory was short, it goes back to that VM for a later collection. */
#ifndef LW_RUNTIME_CHORES_H
#define LW_RUNTIME_CHORES_H

#include "platform/compiler.h"

#include <laneway/later.h>

#include <stdbool.h>

struct lw_frame;

/* Oldest first. Zero is empty. */
typedef struct lw_chores {
    lw_chore *first;
    lw_chore *last;
} lw_chores;

/* Empty between operations. */
extern LW_HIDDEN LW_THREAD_LOCAL lw_chores lw_unsettled;

/* `vm` and `lane` may be NULL. */
void lw_chore_add(lw_chore *chore, lw_vm *vm, struct lw_lane *lane);

/* Leaves the work for any thread's next collection. */
void lw_chore_orphan(lw_chore *chore);

/* Adds what has been posted to the VM, and what has gone back to it. */
void lw_chores_take(lw_vm *vm);

/* Adds the work that has been left for any thread. */
void lw_chores_adopt_orphans(void);

/* Ends a hold on the VM; if that was the last, its teardown falls due. Takes NULL. */
void lw_chores_let_go(lw_vm *vm);

/* For the frame that a chore has ended in, however it did: lets go of its VM and its session. */
void lw_chore_end(struct lw_frame *frame);

/* Moves one list to the end of another. */
void lw_chores_append(lw_chores *to, lw_chores *from);

void lw_chores_settle_some(lw_vm *failed);

/* For an operation that has recorded its failure in that VM, unless it is NULL. The record stands,
 * whatever fails in the chores. */
LW_INLINE void lw_chores_settle_after(lw_vm *failed)
{
    if (LW_UNLIKELY(lw_unsettled.first))
        lw_chores_settle_some(failed);
}

LW_INLINE void lw_chores_settle(void)
{
    lw_chores_settle_after(NULL);
}

#endif
