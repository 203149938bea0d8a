/* Work that must run on the lane: finalisers, the host's chores, and a teardown that waits for
 * them.
 *
 * It never runs in the middle of an operation. The operation adds it to this thread's list, and
 * settles the list as its last act. Then it runs at once, unless the thread is inside a call that
 * is off the lane or in a session: that plugin may be holding a lock which the work, or the lane's
 * holder, needs. So there it waits for the outermost such call to end. */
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

void lw_chore_add(lw_chore *chore);

/* Adds all of a list that any thread may push onto, and empties that. */
void lw_chores_take(_Atomic(lw_chore *) *list);

/* Adds the work for which the lane could not be had: a deadline passed, or memory was short. */
void lw_chores_adopt_orphans(void);

/* Moves one list to the end of another. */
void lw_chores_append(lw_chores *to, lw_chores *from);

/* Settles a list that is not empty. True if all of it has run; otherwise `sequel`, unless that is
 * NULL, will run after it. */
bool lw_chores_settle_before(lw_chore *sequel);

LW_INLINE void lw_chores_settle(void)
{
    if (LW_UNLIKELY(lw_unsettled.first))
        lw_chores_settle_before(NULL);
}

#endif
