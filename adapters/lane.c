#include "adapters/lane.h"

#include "adapters/lock.h"
#include "adapters/pace.h"
#include "adapters/streak.h"

#include <laneway/policy.h>

/* A thread that is making calls answers a revocation well within this; a barrier costs more. */
static const lw_nanoseconds ANSWER_TIME = LW_MICROSECOND;

/* Without a barrier a wake-up can be missed, so the revoker looks again this often. */
static const lw_nanoseconds UNFENCED_NAP = 10 * LW_MILLISECOND;

/* The lane starts out direct, reserved for no thread. */
static lw_seat nobody;

/* A locked call touches the first cache line only with read-modify-writes. A plain load would be
 * made early, on speculation, and so bring the line over from another processor twice. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
static struct {
    alignas(LW_CACHE_LINE) lw_lock lock;
    _Atomic uint64_t calls; /* but for those of a reservation that still stands */

    alignas(2 * LW_CACHE_LINE) _Atomic(lw_seat *) reserved; /* written under the lock */
    lw_streaks streaks;
} lane = {.lock.queue = LW_QUEUE_INITIALIZER, .reserved = &nobody};

static lw_pace pace = LW_PACE_INITIALIZER;

void lw_lane_surrender(lw_seat *seat)
{
    if (atomic_load_explicit(&seat->reservation, memory_order_relaxed) == LW_UNRESERVED)
        return;
    /* Pairs with the acquire in has_answered. */
    if (atomic_exchange_explicit(&seat->reservation, LW_UNRESERVED, memory_order_release) ==
        LW_AWAITED)
        lw_wake(&seat->reservation);
}

static bool has_answered(const lw_seat *holder)
{
    return atomic_load_explicit(&holder->reservation, memory_order_acquire) == LW_UNRESERVED;
}

static void mark(lw_seat *holder, uint32_t from, uint32_t to)
{
    atomic_compare_exchange_strong(&holder->reservation, &from, to);
}

static bool answers_promptly(const lw_seat *holder)
{
    lw_nanoseconds deadline = lw_now() + ANSWER_TIME;
    while (!has_answered(holder)) {
        if (lw_now() >= deadline)
            return false;
        lw_relax();
    }
    return true;
}

/* Step 3 in lane.h. On failure the mark stays, and the next holder of the lock tries again. */
static lw_status see_off(lw_seat *holder)
{
    mark(holder, LW_RESERVED, LW_REVOKED);
    if (answers_promptly(holder))
        return LW_OK;

    bool fenced = lw_barrier_force(atomic_load_explicit(&holder->thread, memory_order_relaxed));
    if (fenced && lw_seat_depth(holder) == 0)
        return LW_OK;

    mark(holder, LW_REVOKED, LW_AWAITED);
    do
        lw_sleep_on(&holder->reservation, LW_AWAITED, fenced ? LW_FOREVER : UNFENCED_NAP);
    while (!has_answered(holder) && (fenced || lw_seat_depth(holder) > 0));
    return has_answered(holder) ? LW_OK : LW_NO_BARRIER;
}

/* Gives the number of the first. */
static uint64_t count_calls(uint64_t calls)
{
    return atomic_fetch_add_explicit(&lane.calls, calls, memory_order_relaxed);
}

static LW_NOINLINE lw_status end_reservation(lw_seat *holder)
{
    bool contested = !has_answered(holder);
    lw_status status = contested ? see_off(holder) : LW_OK;
    if (status == LW_OK) {
        atomic_store_explicit(&lane.reserved, NULL, memory_order_relaxed);
        count_calls(lw_streak_settle(&lane.streaks, holder, contested));
    }
    return status;
}

lw_status lw_lane_enter_locked(lw_seat *seat)
{
    if (lw_seat_depth(seat) > 1)
        return LW_OK;

    lw_lane_surrender(seat);
    lw_pace_admit(&pace, seat);
    if (!lw_lock_try(&lane.lock) && !lw_lock_spin(&lane.lock))
        lw_lock_wait(&lane.lock, lw_pace_patience(seat));

    lw_seat *holder = atomic_load_explicit(&lane.reserved, memory_order_relaxed);
    lw_status status = holder ? end_reservation(holder) : LW_OK;
    if (status == LW_OK) {
        seat->holds_lock = true;
    } else {
        lw_lane_leave_direct(seat);
        lw_lock_release(&lane.lock);
    }
    return status;
}

void lw_lane_leave_locked(lw_seat *seat)
{
    if (lw_seat_depth(seat) > 0)
        return;
    if (!seat->holds_lock) {
        lw_lane_surrender(seat);
        return;
    }

    uint64_t number = count_calls(1);
    uint32_t streak = lw_streak_extend(seat, number);
    lw_pace_review(&pace, number, streak);
    if (streak >= lane.streaks.needed && lw_barrier_available()) {
        lw_streak_reserve(&lane.streaks, seat);
        atomic_store_explicit(&seat->reservation, LW_RESERVED, memory_order_relaxed);
        atomic_store_explicit(&lane.reserved, seat, memory_order_relaxed);
    }
    seat->holds_lock = false;
    lw_lock_release(&lane.lock);
    lw_pace_depart(seat);
}

lw_lane_mode lw_lane_current_mode(void)
{
    lw_barrier_prepare();
    bool direct = lw_barrier_available() && !lw_pace_has_waiters(&pace) &&
                  atomic_load_explicit(&lane.reserved, memory_order_relaxed);
    return direct ? LW_LANE_DIRECT : LW_LANE_LOCKED;
}
