/* When to reserve the lane: after a streak of calls by one thread.
 *
 * Revoking a reservation can cost as much as several hundred locked calls. So one that is revoked
 * before it has paid for itself doubles the streak needed for the next. The lane's lock guards all
 * of this. */
#ifndef LW_ADAPTERS_STREAK_H
#define LW_ADAPTERS_STREAK_H

#include "adapters/seat.h"

enum { LW_SHORTEST_STREAK = 64, LW_LONGEST_STREAK = 4096, LW_WORTHWHILE_RESERVATION = 1024 };

typedef struct lw_streaks {
    uint32_t needed;       /* 0, and so any call, until two threads have met */
    uint64_t holder_calls; /* the reserved seat's own count, when it was reserved */
} lw_streaks;

/* Notes that the seat's thread made the lane's call of that number, and gives its streak. */
static inline uint32_t lw_streak_extend(lw_seat *seat, uint64_t number)
{
    /* No branch: under contention it would be mispredicted with the lock held. */
    seat->streak = seat->streak * (number == seat->streak_goes_on_at) + 1;
    seat->streak_goes_on_at = number + 1;
    return seat->streak;
}

static inline void lw_streak_reserve(lw_streaks *streaks, const lw_seat *holder)
{
    streaks->holder_calls = lw_seat_calls(holder);
}

/* Gives the calls that the reservation served. It was `contested` if it had to be revoked. */
static inline uint64_t lw_streak_settle(lw_streaks *streaks, const lw_seat *holder, bool contested)
{
    uint64_t served = lw_seat_calls(holder) - streaks->holder_calls;
    if (contested && (served >= LW_WORTHWHILE_RESERVATION || streaks->needed == 0))
        streaks->needed = LW_SHORTEST_STREAK;
    else if (contested && streaks->needed < LW_LONGEST_STREAK)
        streaks->needed *= 2;
    return served;
}

#endif
