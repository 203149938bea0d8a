#include "adapters/pace.h"

static const lw_nanoseconds TURN = 500 * LW_MICROSECOND;

/* More would leave the debtor short for longer than its overrun left the others. */
enum { MOST_TURNS_OWED = 4 };

/* How often the next in line checks that the turn is still being used. */
static const lw_nanoseconds NAP = 200 * LW_MICROSECOND;

/* A thread whose calls are further apart than this has no use for a turn. */
static const lw_nanoseconds BUSY_PERIOD = 5 * LW_MICROSECOND;

/* A thread whose calls are further apart than this lets nobody overtake it at the lock. The others
 * do, for PATIENCE, because a strict hand-over idles the lane while its next holder wakes. */
static const lw_nanoseconds RARE_PERIOD = 500 * LW_MICROSECOND;
static const lw_nanoseconds PATIENCE = 2 * LW_MILLISECOND;

/* A measurement, and so a trial, lasts at least a WINDOW. Each trial that fails doubles the wait
 * for the next, and lengthens it further the worse it did. */
static const lw_nanoseconds WINDOW = 500 * LW_MICROSECOND;
static const lw_nanoseconds LONGEST_TRIAL_INTERVAL = 64 * LW_MILLISECOND;
enum { TRIAL_PAYBACK = 64, CALLS_BETWEEN_LOOKS = 256 };

/* In nanoseconds a call. Passing a lock between processors costs more than the first, so turns
 * need no trial below it; and little beside the second, so they get none above it. */
static const double TURNS_WIN_BELOW = 40;
static const double TURNS_LOSE_ABOVE = 2000;

/* The mean time between the seat's calls since one was last delayed. */
static lw_nanoseconds period(lw_seat *seat, lw_nanoseconds now)
{
    seat->was_delayed = true;
    return (now - seat->last_left) / (lw_seat_calls(seat) - seat->calls_then + 1);
}

lw_nanoseconds lw_pace_patience(lw_seat *seat)
{
    return period(seat, lw_now()) > RARE_PERIOD ? 0 : PATIENCE;
}

static bool is_calling(const lw_seat *runner)
{
    uint64_t calls = lw_seat_calls(runner);
    lw_nanoseconds deadline = lw_now() + BUSY_PERIOD;
    while (lw_seat_depth(runner) == 0 && lw_seat_calls(runner) == calls) {
        if (lw_now() >= deadline)
            return false;
        lw_relax();
    }
    return true;
}

/* Sleeps until the turn is over or is not being used, or turns are no longer being taken. */
static void sit_out_turn(lw_pace *pace, const lw_seat *runner, lw_wait *wait)
{
    lw_nanoseconds now = lw_now();
    while (now < pace->turn_ends &&
           atomic_load_explicit(&pace->taking_turns, memory_order_relaxed)) {
        uint64_t calls = lw_seat_calls(runner);
        if (!lw_wait_sleep(wait, &pace->taking_turns, true, lw_least(pace->turn_ends - now, NAP)))
            return;
        lw_nanoseconds slept = lw_now() - now;
        if (lw_seat_calls(runner) - calls < slept / BUSY_PERIOD)
            return;
        now += slept;
    }
}

/* A turn runs over when the scheduler is slow to run the next in line, at times by milliseconds.
 * The runner makes up for that by passing up later turns. */
static void charge_overrun(lw_seat *runner, lw_nanoseconds due, lw_nanoseconds now)
{
    if (now > due + TURN)
        runner->turns_owed = (unsigned)lw_least((now - due) / TURN, MOST_TURNS_OWED);
}

void lw_pace_await_turn(lw_pace *pace, lw_seat *seat, lw_wait *wait)
{
    lw_nanoseconds arrived = lw_now();
    if (period(seat, arrived) > BUSY_PERIOD)
        return;
    lw_place place;
    for (;;) {
        if (!lw_queue_join(&pace->queue, &place, wait))
            return;
        if (seat->turns_owed == 0)
            break;
        seat->turns_owed--;
        lw_queue_leave(&pace->queue, &place);
    }

    /* A thread that has just woken cannot judge at a glance: it may have displaced the runner. */
    lw_seat *runner = atomic_load_explicit(&pace->turn, memory_order_relaxed);
    if (runner && (place.slept || is_calling(runner))) {
        sit_out_turn(pace, runner, wait);
        charge_overrun(runner, arrived > pace->turn_ends ? arrived : pace->turn_ends, lw_now());
    }
    pace->turn_ends = lw_now() + TURN;
    atomic_store_explicit(&pace->turn, seat, memory_order_relaxed);
    lw_queue_leave(&pace->queue, &place);
}

static void take_turns(lw_pace *pace, bool turns)
{
    atomic_store_explicit(&pace->taking_turns, turns, memory_order_relaxed);
    if (!turns)
        lw_wake(&pace->taking_turns);
}

static void judge_trial(lw_pace *pace, bool turns, double cost, lw_nanoseconds now)
{
    if (cost < pace->cost_to_beat || (turns && cost < TURNS_WIN_BELOW)) {
        pace->trial_interval = WINDOW;
    } else {
        take_turns(pace, !turns);
        double lost = (double)WINDOW * (1 - pace->cost_to_beat / cost);
        pace->trial_interval =
            lw_least(2 * pace->trial_interval + WINDOW + (lw_nanoseconds)(lost * TRIAL_PAYBACK),
                     LONGEST_TRIAL_INTERVAL);
    }
    pace->cost_to_beat = 0;
    pace->next_trial = now + pace->trial_interval;
}

void lw_pace_measure(lw_pace *pace, uint64_t calls)
{
    lw_nanoseconds now = lw_now();
    pace->next_look = calls + CALLS_BETWEEN_LOOKS;
    if (now - pace->window_opened < WINDOW)
        return;
    double cost = (double)(now - pace->window_opened) / (double)(calls - pace->window_calls + 1);
    pace->window_opened = now;
    pace->window_calls = calls;

    bool turns = atomic_load_explicit(&pace->taking_turns, memory_order_relaxed);
    bool in_doubt = turns ? cost >= TURNS_WIN_BELOW : cost <= TURNS_LOSE_ABOVE;
    if (pace->cost_to_beat > 0) {
        judge_trial(pace, turns, cost, now);
    } else if (in_doubt && now >= pace->next_trial) {
        pace->cost_to_beat = cost;
        take_turns(pace, !turns);
    }
}
