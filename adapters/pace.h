/* Who should go next. This only ever delays a thread on its way to the lock, so it cannot break
 * exclusion.
 *
 * While the lane is the bottleneck, threads do best by taking turns: one runs, reserved and with
 * everything in its cache, while the others sleep. While they mostly do work of their own, they do
 * best by all running and meeting at the lock. Where one gives way to the other depends on the
 * machine, so the pace measures: now and then it tries the other way, and keeps whichever completes
 * calls faster. A thread that calls rarely never waits for a turn. */
#ifndef LW_ADAPTERS_PACE_H
#define LW_ADAPTERS_PACE_H

#include "adapters/queue.h"
#include "adapters/seat.h"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what every call reads is kept apart
typedef struct lw_pace {
    alignas(LW_CACHE_LINE) _Atomic uint32_t taking_turns; /* written under the lane's lock */

    /* Written by the thread at the front of the queue. */
    _Atomic(lw_seat *) turn;
    lw_nanoseconds turn_ends;
    lw_queue queue;

    /* Guarded by the lane's lock. */
    alignas(LW_CACHE_LINE) uint64_t next_look; /* in calls */
    lw_nanoseconds window_opened;
    uint64_t window_calls;
    double cost_to_beat; /* nanoseconds a call before the trial; 0 if this is no trial */
    lw_nanoseconds next_trial;
    lw_nanoseconds trial_interval;
} lw_pace;

#define LW_PACE_INITIALIZER                                                                        \
    {                                                                                              \
        .queue = LW_QUEUE_INITIALIZER                                                              \
    }

/* Returns at the deadline at the latest. */
void lw_pace_await_turn(lw_pace *pace, lw_seat *seat, lw_wait *wait);

void lw_pace_measure(lw_pace *pace, uint64_t calls);

/* How long the seat's thread, which is about to queue for the lock, should let others overtake. */
lw_nanoseconds lw_pace_patience(lw_seat *seat);

/* Before the lock: false if the thread should await its turn. */
static inline bool lw_pace_admits(const lw_pace *pace, const lw_seat *seat)
{
    return !atomic_load_explicit(&pace->taking_turns, memory_order_relaxed) ||
           atomic_load_explicit(&pace->turn, memory_order_relaxed) == seat;
}

/* Under the lock, after a call. A thread that has the lane to itself never reads the clock. */
static inline void lw_pace_review(lw_pace *pace, uint64_t calls, uint32_t streak)
{
    if (LW_UNLIKELY(calls >= pace->next_look) && streak == 1)
        lw_pace_measure(pace, calls);
}

/* After the lock. */
static inline void lw_pace_depart(lw_seat *seat)
{
    if (seat->was_delayed) {
        seat->was_delayed = false;
        seat->last_left = lw_now();
        seat->calls_then = lw_seat_calls(seat);
    }
}

static inline bool lw_pace_has_waiters(const lw_pace *pace)
{
    return !lw_queue_is_empty(&pace->queue);
}

#endif
