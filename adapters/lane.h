/* The lane: the process-wide recursive exclusion that legacy code runs under.
 *
 * It is a lock, plus a reservation that lets one thread skip the lock.
 *
 * 1. A thread is in the lane if it holds the lock and has seen any reservation off, or if it has
 *    raised its seat's depth and then found its seat reserved.
 * 2. Only the lock's holder reserves the lane, and only for itself, as it leaves. So at most one
 *    seat is reserved, and the next holder of the lock knows which.
 * 3. To see a reservation off, the lock's holder marks it revoked. Then it waits for the answer
 *    that the seat's thread gives whenever it finds the mark while outside the lane; or it forces a
 *    barrier on that thread and then reads a depth of 0.
 * 4. That is Dekker's protocol: each side writes its own word and then reads the other's. The
 *    forced barrier stands in for the fence that the reserved side leaves out. If it falls after
 *    the depth was raised, the revoker sees the depth; if before, the thread sees the mark.
 *
 * When to reserve, and who should go next, is pace.h's business. Exclusion holds whatever that
 * decides. */
#ifndef LW_ADAPTERS_LANE_H
#define LW_ADAPTERS_LANE_H

#include "adapters/account.h"
#include "adapters/seat.h"

#include <laneway/status.h>

/* Written inside the lane by calls that are watched, and read by threads that wait. */
typedef struct lw_holder {
    alignas(LW_CACHE_LINE) _Atomic(lw_account *) account; /* the innermost, or the last */
    _Atomic lw_nanoseconds since;                         /* 0 between calls */
} lw_holder;

extern LW_HIDDEN lw_holder lw_lane_holder;

/* The rest of entering, for a seat that lw_lane_enter_direct turned away. */
lw_status lw_lane_enter_locked(lw_seat *seat);

/* The rest of leaving, for a seat that lw_lane_leave_direct turned away. */
void lw_lane_leave_locked(lw_seat *seat);

/* Gives up the seat's reservation, if it has one. Its thread is not in the lane. */
void lw_lane_surrender(lw_seat *seat);

/* In the child of a fork, where no seat but `own`, which may be NULL, has a thread. */
void lw_lane_recover_from_fork(const lw_seat *all, const lw_seat *own);

/* Adds to the seat's progress, then says whether it is reserved. Plain loads and stores. */
LW_INLINE bool lw_lane_step(lw_seat *seat, uint64_t change)
{
    uint64_t progress = atomic_load_explicit(&seat->progress, memory_order_relaxed);
    atomic_store_explicit(&seat->progress, progress + change, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    bool reserved = atomic_load_explicit(&seat->reservation, memory_order_relaxed) == LW_RESERVED;
    atomic_signal_fence(memory_order_seq_cst);
    return reserved;
}

LW_INLINE bool lw_lane_enter_direct(lw_seat *seat)
{
    return lw_lane_step(seat, 1);
}

LW_INLINE bool lw_lane_leave_direct(lw_seat *seat)
{
    return lw_lane_step(seat, LW_ONE_CALL - 1);
}

LW_INLINE lw_status lw_lane_enter(lw_seat *seat)
{
    return LW_LIKELY(lw_lane_enter_direct(seat)) ? LW_OK : lw_lane_enter_locked(seat);
}

LW_INLINE void lw_lane_leave(lw_seat *seat)
{
    if (LW_UNLIKELY(!lw_lane_leave_direct(seat)))
        lw_lane_leave_locked(seat);
}

#endif
