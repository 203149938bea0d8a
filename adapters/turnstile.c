#include "adapters/turnstile.h"

#include "adapters/thread.h"
#include "adapters/wait.h"

#include <pthread.h>

/* A cycle can be closed by a thread that starts to wait for the lane, and that tells nobody. */
static const lw_nanoseconds LOOK_AGAIN = 5 * LW_MILLISECOND;

/* Guards each seat's `awaits`. A thread that awaits a turnstile gets in only under this mutex, so
 * while it is held a chain of waits stands still. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

bool lw_turnstile_try(lw_turnstile *turnstile)
{
    lw_seat *nobody = NULL;
    if (!lw_top->seat ||
        !atomic_compare_exchange_strong(&turnstile->occupant, &nobody, lw_top->seat))
        return false;
    atomic_store_explicit(&turnstile->since, lw_now_roughly(), memory_order_relaxed);
    return true;
}

/* Follows the waits from the turnstile. No cycle of turnstiles alone is ever let stand, so this
 * ends. */
static lw_status judge_wait(const lw_turnstile *turnstile, const lw_seat *seat)
{
    for (;;) {
        const lw_seat *occupant = turnstile->occupant;
        if (!occupant)
            return LW_OK;
        if (occupant->vanished)
            return LW_FORKED;
        bool needs_our_lane =
            lw_seat_depth(seat) > 0 && occupant->wants_lane && turnstile->occupant == occupant;
        if (occupant == seat || needs_our_lane)
            return LW_DEADLOCK;
        if (!occupant->awaits)
            return LW_OK;
        turnstile = occupant->awaits;
    }
}

static lw_status await(lw_turnstile *turnstile, lw_seat *seat, lw_wait *wait)
{
    for (bool in_time = true;;) {
        uint32_t exits = turnstile->exits;
        pthread_mutex_lock(&mutex);
        bool entered = lw_turnstile_try(turnstile);
        lw_status status = entered ? LW_OK : in_time ? judge_wait(turnstile, seat) : LW_TIMED_OUT;
        bool over = entered || status != LW_OK;
        seat->awaits = over ? NULL : turnstile;
        pthread_mutex_unlock(&mutex);
        if (over)
            return status;
        in_time = lw_wait_sleep(wait, &turnstile->exits, exits, LOOK_AGAIN);
    }
}

lw_status lw_turnstile_enter(lw_turnstile *turnstile)
{
    lw_status status = lw_thread_start();
    lw_seat *seat = lw_top->seat;
    if (status != LW_OK || lw_turnstile_try(turnstile))
        return status;
    lw_wait wait = {0};
    turnstile->waiters++;
    status = await(turnstile, seat, &wait);
    turnstile->waiters--;
    if (status == LW_TIMED_OUT)
        lw_seat_blame(seat, "its initialiser or session hook", "the plugin", turnstile->since);
    lw_wait_end(&wait);
    return status;
}

void lw_turnstile_leave(lw_turnstile *turnstile)
{
    turnstile->occupant = NULL;
    if (turnstile->waiters > 0) {
        turnstile->exits++;
        lw_wake(&turnstile->exits);
    }
}

void lw_turnstiles_recover_from_fork(void)
{
    pthread_mutex_init(&mutex, NULL);
}
