/* A turnstile lets one thread at a time run a plugin's initialiser, factory or destroy hook. That
 * code may load plugins and make calls of its own: see cycles.h. */
#ifndef LW_ADAPTERS_TURNSTILE_H
#define LW_ADAPTERS_TURNSTILE_H

#include "adapters/caller.h"

#include <laneway/status.h>

/* Zero is free. */
typedef struct lw_turnstile {
    _Atomic(lw_caller *) occupant;
    _Atomic lw_nanoseconds since;
    _Atomic uint32_t exits; /* what waiters sleep on */
    atomic_uint waiters;
} lw_turnstile;

/* Fails with LW_DEADLOCK, also if this thread is the occupant; or LW_TIMED_OUT, or LW_FORKED. */
lw_status lw_turnstile_enter(lw_turnstile *turnstile);

/* Never waits. */
bool lw_turnstile_try(lw_turnstile *turnstile);

void lw_turnstile_leave(lw_turnstile *turnstile);

#endif
