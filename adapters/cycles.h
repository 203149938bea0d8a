/* Finding threads that would wait for each other for ever.
 *
 * Calls nest, so lanes and turnstiles can be wanted in any order. A thread that holds one and is
 * about to sleep for another lists what it wants, and follows the list from there. While it is
 * listed, it lets go of nothing; so a chain that comes back to it is a deadlock, and the thread
 * that closes the chain is sure to see it.
 *
 * If the cycle has a turnstile in it, the thread that waits there gives up, at its next look: a
 * load can be refused, and a destroy hook put off, with less harm than a call. */
#ifndef LW_ADAPTERS_CYCLES_H
#define LW_ADAPTERS_CYCLES_H

#include "adapters/caller.h"

#include <laneway/status.h>

/* On the waiting thread's stack. It has a lane or a turnstile. */
typedef struct lw_want {
    lw_caller *caller;
    const struct lw_lane *lane;
    const struct lw_turnstile *turnstile;
    bool listed;
    struct lw_want *next; /* guarded by the list's mutex */
} lw_want;

/* Before each sleep. LW_LANE_CYCLE or LW_DEADLOCK if this thread must give up. */
lw_status lw_want_judge(lw_want *want);

/* When the wait is over, and before the thread lets go of anything. */
void lw_want_withdraw(lw_want *want);

void lw_wants_recover_from_fork(void);

#endif
