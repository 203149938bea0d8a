/* When to reserve the lane: after a streak of calls by one thread.
 *
 * Revoking a reservation can cost as much as several hundred locked calls. So one that is revoked
 * before it has paid for itself doubles the streak needed for the next. The lane's lock guards all
 * of this. */
#ifndef LW_ADAPTERS_STREAK_H
#define LW_ADAPTERS_STREAK_H

#include "adapters/seat.h"

enum { LW_SHORTEST_STREAK = 64, LW_LONGEST_STREAK = 4096, LW_WORTHWHILE_RESERVATION = 1024 };

typedef struct lw_streak {
    const lw_seat *seat; /* the last to hold the lock */
    uint64_t seat_calls; /* that seat's own count then */
    uint32_t length;
    uint32_t needed; /* 0, and so any call, until two threads have met */
    uint64_t calls;  /* by all threads, but for those under a reservation that still stands */
} lw_streak;

/* Counts a locked call, and says whether its thread has earned a reservation. */
static inline bool lw_streak_extend(lw_streak *streak, const lw_seat *seat)
{
    streak->length = streak->seat == seat ? streak->length + 1 : 1;
    streak->seat = seat;
    streak->seat_calls = lw_seat_calls(seat);
    streak->calls++;
    return streak->length >= streak->needed;
}

/* `contested` if the reservation had to be revoked, rather than being given up. */
static inline void lw_streak_end_reservation(lw_streak *streak, const lw_seat *holder,
                                             bool contested)
{
    uint64_t served = lw_seat_calls(holder) - streak->seat_calls;
    streak->calls += served;
    if (!contested)
        return;
    if (served >= LW_WORTHWHILE_RESERVATION || streak->needed == 0)
        streak->needed = LW_SHORTEST_STREAK;
    else if (streak->needed < LW_LONGEST_STREAK)
        streak->needed *= 2;
}

#endif
