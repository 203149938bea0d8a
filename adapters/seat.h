/* A seat: one thread's side of one lane.
 *
 * Seats are never freed. A thread that ends hands its seats to a later thread, so a lane may point
 * at a seat without caring whether its thread is alive. */
#ifndef LW_ADAPTERS_SEAT_H
#define LW_ADAPTERS_SEAT_H

#include "platform/compiler.h"
#include "platform/system.h"

#include <stdalign.h>

/* `progress` holds how deep the thread is in the lane, and above that how many calls it has made,
 * so that one store records both. */
#define LW_ONE_CALL (UINT64_C(1) << 16)

typedef enum lw_reservation {
    LW_UNRESERVED,
    LW_RESERVED, /* set by the seat's thread, under the lock */
    LW_REVOKED,  /* set by the lock's holder; the seat's thread answers with LW_UNRESERVED */
    LW_AWAITED   /* the same, and the lock's holder is asleep on this word */
} lw_reservation;

typedef struct lw_seat {
    alignas(LW_CACHE_LINE) _Atomic uint64_t progress; /* only the seat's thread writes it */
    _Atomic uint32_t reservation;                     /* an lw_reservation */
    unsigned turns_owed; /* belongs to whoever is at the front of the queue for turns */
    struct lw_lane *lane;
    struct lw_caller *caller;

    /* The rest is private to the seat's thread. */
    bool wants_lane; /* it is waiting, or about to */
    bool holds_lock;
    bool was_delayed; /* in this call */
    bool met_others;  /* on its way into the lane, since that was last cleared */
    uint32_t streak;
    uint64_t streak_goes_on_at;
    lw_nanoseconds last_left; /* when the last call that was delayed ended */
    uint64_t calls_then;
} lw_seat;

static inline uint64_t lw_seat_calls(const lw_seat *seat)
{
    return atomic_load_explicit(&seat->progress, memory_order_relaxed) / LW_ONE_CALL;
}

/* Pairs with the release in lw_lane_leave: seeing 0 means seeing all that the seat's calls did. */
static inline uint64_t lw_seat_depth(const lw_seat *seat)
{
    return atomic_load_explicit(&seat->progress, memory_order_acquire) % LW_ONE_CALL;
}

#endif
