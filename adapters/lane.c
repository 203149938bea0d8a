#include "adapters/lane.h"

/* A thread that is making calls answers a revocation well within this; a barrier costs more. */
static const lw_nanoseconds ANSWER_TIME = LW_MICROSECOND;

/* Without a barrier a wake-up can be missed, so the revoker looks again this often. */
static const lw_nanoseconds UNFENCED_NAP = 10 * LW_MILLISECOND;

lw_seat lw_nobody;

/* The lane is reserved for this, for good, once a fork has left a call on it half done. */
static lw_seat lost_thread;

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
static lw_status see_off(lw_seat *holder, lw_wait *wait)
{
    mark(holder, LW_RESERVED, LW_REVOKED);
    if (answers_promptly(holder))
        return LW_OK;

    bool fenced =
        lw_barrier_force(atomic_load_explicit(&holder->caller->thread, memory_order_relaxed));
    if (fenced && lw_seat_depth(holder) == 0)
        return LW_OK;

    mark(holder, LW_REVOKED, LW_AWAITED);
    bool in_time = true;
    do
        in_time = lw_wait_sleep(wait, &holder->reservation, LW_AWAITED,
                                fenced ? LW_FOREVER : UNFENCED_NAP);
    while (in_time && !has_answered(holder) && (fenced || lw_seat_depth(holder) > 0));
    return has_answered(holder) ? LW_OK : in_time ? LW_NO_BARRIER : wait->failure;
}

/* Gives the number of the first. */
static uint64_t count_calls(lw_lane *lane, uint64_t calls)
{
    return atomic_fetch_add_explicit(&lane->calls, calls, memory_order_relaxed);
}

static lw_seat *reserved_seat(const lw_lane *lane)
{
    return atomic_load_explicit(&lane->reserved, memory_order_relaxed);
}

static void set_reserved_seat(lw_lane *lane, lw_seat *seat)
{
    atomic_store_explicit(&lane->reserved, seat, memory_order_relaxed);
    if (lw_is_watching(LW_WATCH_COUNTS))
        lw_account_add(&lane->account, LW_MODE_CHANGES, 1);
}

/* Under the lock, which is released on failure. */
static lw_status end_reservation(lw_seat *seat, lw_wait *wait)
{
    lw_lane *lane = seat->lane;
    lw_seat *holder = reserved_seat(lane);
    if (!holder)
        return LW_OK;
    bool contested = !has_answered(holder);
    seat->met_others |= contested;
    lw_status status = holder == &lost_thread ? LW_FORKED
                       : contested            ? see_off(holder, wait)
                                              : LW_OK;
    if (status == LW_OK) {
        set_reserved_seat(lane, NULL);
        count_calls(lane, lw_streak_settle(&lane->streaks, holder, contested));
    } else {
        lw_lock_release(&lane->lock);
    }
    return status;
}

static void blame_holder(const lw_seat *seat)
{
    const lw_lane *lane = seat->lane;
    const lw_account *account = atomic_load(&lane->holder.account);
    lw_nanoseconds since = atomic_load(&lane->holder.since);
    lw_caller_blame(seat->caller, account && since ? account->name : "some call",
                    lane->account.name, since);
}

/* All that may make the thread sleep. `locked` if it has the lock already. */
static LW_NOINLINE lw_status contend(lw_seat *seat, bool locked)
{
    lw_lane *lane = seat->lane;
    lw_wait wait = {.want = {seat->caller, .lane = lane}};
    seat->wants_lane = true;
    if (!locked) {
        seat->met_others = true;
        if (!lw_pace_admits(&lane->pace, seat))
            lw_pace_await_turn(&lane->pace, seat, &wait);
        locked =
            lw_lock_spin(&lane->lock) || lw_lock_wait(&lane->lock, lw_pace_patience(seat), &wait);
    }
    lw_status status = locked ? end_reservation(seat, &wait) : wait.failure;
    seat->wants_lane = false;

    seat->holds_lock = status == LW_OK;
    if (status != LW_OK)
        lw_lane_leave_direct(seat);
    if (status == LW_TIMED_OUT)
        blame_holder(seat);
    lw_wait_end(&wait);
    return status;
}

lw_status lw_lane_enter_locked(lw_seat *seat)
{
    if (lw_seat_depth(seat) > 1) {
        if (LW_LIKELY(!seat->wants_lane))
            return LW_OK;
        /* The outer call is not in the lane yet: this one comes from the host's wait hook. */
        lw_lane_leave_direct(seat);
        return LW_MISUSE;
    }
    lw_lane_surrender(seat);
    lw_lane *lane = seat->lane;
    bool locked = lw_pace_admits(&lane->pace, seat) && lw_lock_try(&lane->lock);
    if (!locked || reserved_seat(lane))
        return contend(seat, locked);
    seat->holds_lock = true;
    return LW_OK;
}

void lw_lane_leave_locked(lw_seat *seat)
{
    if (lw_seat_depth(seat) > 0)
        return;
    if (!seat->holds_lock) {
        lw_lane_surrender(seat);
        return;
    }

    lw_lane *lane = seat->lane;
    uint64_t number = count_calls(lane, 1);
    uint32_t streak = lw_streak_extend(seat, number);
    lw_pace_review(&lane->pace, number, streak);
    if (streak >= lane->streaks.needed && lw_barrier_available()) {
        lw_streak_reserve(&lane->streaks, seat);
        atomic_store_explicit(&seat->reservation, LW_RESERVED, memory_order_relaxed);
        set_reserved_seat(lane, seat);
    }
    seat->holds_lock = false;
    lw_lock_release(&lane->lock);
    lw_pace_depart(seat);
}

void lw_lane_recover_from_fork(lw_lane *lane, const lw_caller *all, const lw_caller *own)
{
    const lw_seat *own_seat = own ? own->seats[lane->number] : NULL;
    const lw_seat *holder = reserved_seat(lane);
    if (holder != own_seat && holder != &lost_thread)
        atomic_store(&lane->reserved, NULL);
    for (const lw_caller *caller = all; caller; caller = caller->next) {
        const lw_seat *seat = caller->seats[lane->number];
        bool has_right = seat && (seat->holds_lock || (seat == holder && !has_answered(seat)));
        if (caller != own && has_right && lw_seat_depth(seat) > 0)
            atomic_store(&lane->reserved, &lost_thread);
    }
    lane->lock =
        (lw_lock){own_seat && own_seat->holds_lock ? LW_LOCK_HELD : 0, LW_QUEUE_INITIALIZER};
    lane->pace = (lw_pace)LW_PACE_INITIALIZER;
}

lw_lane_mode lw_lane_mode_of(const lw_lane *lane)
{
    lw_barrier_prepare();
    bool direct =
        lw_barrier_available() && !lw_pace_has_waiters(&lane->pace) && reserved_seat(lane);
    return direct ? LW_LANE_DIRECT : LW_LANE_LOCKED;
}
