/* A call that is watched: for statistics, or so that a deadline's error can name the holder. */
#include "adapters/gate.h"

static lw_account *account_of(lw_gate *gate)
{
    lw_account *account = atomic_load_explicit(&gate->account, memory_order_acquire);
    if (LW_UNLIKELY(!account)) {
        account = lw_account_of(gate->name);
        atomic_store_explicit(&gate->account, account, memory_order_release);
    }
    return account;
}

static void add_span(lw_account *account, lw_count times, lw_count time, lw_nanoseconds span)
{
    lw_account_add(account, times, 1);
    lw_account_add(account, time, span);
}

static void count_wait(lw_lane *lane, lw_account *waiter, lw_account *holder, lw_nanoseconds span)
{
    add_span(waiter, LW_WAITS, LW_TIME_WAITED, span);
    add_span(&lane->account, LW_WAITS, LW_TIME_WAITED, span);
    if (holder) {
        add_span(holder, LW_WAITS_CAUSED, LW_TIME_CAUSED, span);
        add_span(&lane->account, LW_WAITS_CAUSED, LW_TIME_CAUSED, span);
    }
}

static lw_account *holder_of(const lw_lane *lane)
{
    return atomic_load_explicit(&lane->holder.account, memory_order_acquire);
}

static void note_holder(lw_lane *lane, lw_account *account)
{
    atomic_store_explicit(&lane->holder.account, account, memory_order_release);
}

static bool is_outermost_on_lane(const lw_frame *frame)
{
    return frame->gate->lane && lw_seat_depth(lw_gate_seat(frame, frame->gate->adapter)) == 1;
}

/* Whether the seat has met others since this was last asked. */
static bool has_met_others(const lw_frame *frame)
{
    lw_seat *seat = lw_gate_seat(frame, frame->gate->adapter);
    bool met = seat && seat->met_others;
    if (met)
        seat->met_others = false;
    return met;
}

lw_status lw_watch_take(lw_frame *frame)
{
    lw_gate *gate = frame->gate;
    lw_lane *lane = gate->lane;
    lw_account *account = account_of(gate);
    bool counting = lw_is_watching(LW_WATCH_COUNTS);
    lw_nanoseconds now = counting ? lw_now() : 0;
    lw_account *holder = counting && lane ? holder_of(lane) : NULL;
    has_met_others(frame);
    lw_status status = lw_gate_take(frame, gate->adapter);
    if (counting && lane && has_met_others(frame)) {
        lw_nanoseconds arrived = now;
        now = lw_now();
        count_wait(lane, account, holder, now - arrived);
    }
    if (status != LW_OK)
        return status;

    frame->watch = (lw_watch){.account = account, .counted_from = now};
    if (!lane)
        return LW_OK;
    if (is_outermost_on_lane(frame))
        atomic_store_explicit(&lane->holder.since, counting ? now : lw_now_roughly(),
                              memory_order_relaxed);
    frame->watch.outer_holder = holder_of(lane);
    note_holder(lane, account);
    return LW_OK;
}

void lw_watch_end(lw_frame *frame)
{
    const lw_watch *watch = &frame->watch;
    lw_lane *lane = frame->gate->lane;
    bool frees_lane = is_outermost_on_lane(frame);
    if (frees_lane)
        atomic_store_explicit(&lane->holder.since, 0, memory_order_relaxed);
    else if (lane)
        note_holder(lane, watch->outer_holder);
    if (watch->counted_from) {
        lw_nanoseconds span = lw_now() - watch->counted_from;
        add_span(watch->account, LW_CALLS, LW_TIME_HELD, span);
        if (frees_lane)
            add_span(&lane->account, LW_CALLS, LW_TIME_HELD, span);
    }
    frame->watch.account = NULL;
}
