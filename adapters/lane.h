/* A lane: the recursive exclusion that legacy code runs under. There is the process-wide one, and
 * one for each name that an operator gives.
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
#include "adapters/caller.h"
#include "adapters/lock.h"
#include "adapters/pace.h"
#include "adapters/streak.h"

#include <laneway/policy.h>
#include <laneway/status.h>

/* Written inside the lane by calls that are watched, and read by threads that wait. */
typedef struct lw_holder {
    alignas(LW_CACHE_LINE) _Atomic(lw_account *) account; /* the innermost, or the last */
    _Atomic lw_nanoseconds since;                         /* 0 between calls */
} lw_holder;

/* Never freed. A locked call touches the first cache line only with read-modify-writes. A plain
 * load would be made early, on speculation, and so bring the line over from another processor
 * twice. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
typedef struct lw_lane {
    alignas(LW_CACHE_LINE) lw_lock lock;
    _Atomic uint64_t calls; /* but for those of a reservation that still stands */

    alignas(LW_CACHE_LINE) char apart; /* processors fetch lines in pairs */

    alignas(LW_CACHE_LINE) _Atomic(lw_seat *) reserved; /* written under the lock */
    lw_streaks streaks;
    size_t number;
    _Atomic(struct lw_lane *) next; /* by number */

    lw_pace pace;
    lw_holder holder;
    lw_account account; /* its name is the lane's: "the lane", "lane:db" */
} lw_lane;

/* A lane starts out direct, reserved for no thread. */
extern LW_HIDDEN lw_seat lw_nobody;

#define LW_LANE_INITIALIZER(called)                                                                \
    {                                                                                              \
        .lock.queue = LW_QUEUE_INITIALIZER, .reserved = &lw_nobody, .pace = LW_PACE_INITIALIZER,   \
        .account = {                                                                               \
            .name = (called),                                                                      \
            .is_lane = true                                                                        \
        }                                                                                          \
    }

lw_lane_mode lw_lane_mode_of(const lw_lane *lane);

/* The rest of entering, for a seat that lw_lane_enter_direct turned away. */
lw_status lw_lane_enter_locked(lw_seat *seat);

/* The rest of leaving, for a seat that lw_lane_leave_direct turned away. */
void lw_lane_leave_locked(lw_seat *seat);

/* Gives up the seat's reservation, if it has one. Its thread is not in the lane. */
void lw_lane_surrender(lw_seat *seat);

/* In the child of a fork, where no caller but `own`, which may be NULL, has a thread. */
void lw_lane_recover_from_fork(lw_lane *lane, const lw_caller *all, const lw_caller *own);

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
