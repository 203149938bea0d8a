/* A turnstile lets one thread at a time run a plugin's initialiser, factory or destroy hook.
 *
 * That code may load plugins and make calls of its own, so turnstiles and the lane can be wanted in
 * any order. Every cycle of waits has a turnstile in it, since there is one lane; so a thread that
 * waits at one keeps looking for a cycle through itself, and gives up if there is one. */
#ifndef LW_ADAPTERS_TURNSTILE_H
#define LW_ADAPTERS_TURNSTILE_H

#include "adapters/seat.h"

#include <laneway/status.h>

/* Zero is free. */
typedef struct lw_turnstile {
    _Atomic(lw_seat *) occupant;
    _Atomic lw_nanoseconds since;
    _Atomic uint32_t exits; /* what waiters sleep on */
    atomic_uint waiters;
} lw_turnstile;

/* Fails with LW_DEADLOCK, also if this thread is the occupant; or LW_TIMED_OUT, or LW_FORKED. */
lw_status lw_turnstile_enter(lw_turnstile *turnstile);

/* Never waits. */
bool lw_turnstile_try(lw_turnstile *turnstile);

void lw_turnstile_leave(lw_turnstile *turnstile);

void lw_turnstiles_recover_from_fork(void);

#endif
