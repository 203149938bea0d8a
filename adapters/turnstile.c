#include "adapters/turnstile.h"

#include "adapters/thread.h"
#include "adapters/wait.h"

/* A cycle can be closed by a thread that starts to wait for a lane, and that tells nobody. */
static const lw_nanoseconds LOOK_AGAIN = 5 * LW_MILLISECOND;

bool lw_turnstile_try(lw_turnstile *turnstile)
{
    lw_caller *caller = lw_top->caller;
    if (!caller ||
        !atomic_compare_exchange_strong(&turnstile->occupant, &(lw_caller *){NULL}, caller))
        return false;
    caller->turnstiles++;
    atomic_store_explicit(&turnstile->since, lw_now_roughly(), memory_order_relaxed);
    return true;
}

static lw_status await(lw_turnstile *turnstile, lw_wait *wait)
{
    for (;;) {
        uint32_t exits = turnstile->exits;
        if (lw_turnstile_try(turnstile))
            return LW_OK;
        const lw_caller *occupant = turnstile->occupant;
        if (occupant && occupant->vanished)
            return LW_FORKED;
        if (!lw_wait_sleep(wait, &turnstile->exits, exits, LOOK_AGAIN))
            return wait->failure;
    }
}

lw_status lw_turnstile_enter(lw_turnstile *turnstile)
{
    lw_status status = lw_thread_start();
    if (status != LW_OK || lw_turnstile_try(turnstile))
        return status;
    lw_wait wait = {.want = {lw_top->caller, .turnstile = turnstile}};
    turnstile->waiters++;
    status = await(turnstile, &wait);
    turnstile->waiters--;
    if (status == LW_TIMED_OUT)
        lw_caller_blame(lw_top->caller, "its initialiser or session hook", "the plugin",
                        turnstile->since);
    lw_wait_end(&wait);
    return status;
}

void lw_turnstile_leave(lw_turnstile *turnstile)
{
    atomic_exchange(&turnstile->occupant, NULL)->turnstiles--;
    if (turnstile->waiters > 0) {
        turnstile->exits++;
        lw_wake(&turnstile->exits);
    }
}
