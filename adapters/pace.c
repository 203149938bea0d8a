#include "adapters/pace.h"

static const lw_nanoseconds TURN = 500 * LW_MICROSECOND;

/* How often the next in line checks that the turn is still being used. */
static const lw_nanoseconds NAP = 200 * LW_MICROSECOND;

/* A thread whose calls are further apart than this has no use for a turn. */
static const lw_nanoseconds BUSY_PERIOD = 5 * LW_MICROSECOND;

/* A thread whose calls are further apart than this lets nobody overtake it at the lock. The others
 * do, for PATIENCE, because a strict hand-over idles the lane while its next holder wakes. */
static const lw_nanoseconds RARE_PERIOD = 500 * LW_MICROSECOND;
static const lw_nanoseconds PATIENCE = 2 * LW_MILLISECOND;

/* A measurement, and so a trial, lasts at least a WINDOW. Each trial that fails doubles the wait
 * for the next. */
static const lw_nanoseconds WINDOW = 500 * LW_MICROSECOND;
static const lw_nanoseconds LONGEST_TRIAL_INTERVAL = 64 * LW_MILLISECOND;
enum { CALLS_BETWEEN_LOOKS = 256 };

/* In nanoseconds a call. Passing a lock between processors costs more than the first, so turns
 * need no trial below it; and little beside the second, so they get none above it. */
static const double TURNS_WIN_BELOW = 40;
static const double TURNS_LOSE_ABOVE = 2000;

/* The mean time between the seat's calls since one was last delayed. */
static lw_nanoseconds period(lw_seat *seat)
{
    seat->was_delayed = true;
    return (lw_now() - seat->last_left) / (lw_seat_calls(seat) - seat->calls_then + 1);
}

lw_nanoseconds lw_pace_patience(lw_seat *seat)
{
    return period(seat) > RARE_PERIOD ? 0 : PATIENCE;
}

/* Sleeps until the turn is over or is not being used, or turns are no longer being taken. */
static void sit_out_turn(lw_pace *pace)
{
    const lw_seat *runner = atomic_load_explicit(&pace->turn, memory_order_relaxed);
    lw_nanoseconds now = lw_now();
    while (now < pace->turn_ends &&
           atomic_load_explicit(&pace->taking_turns, memory_order_relaxed)) {
        uint64_t calls = lw_seat_calls(runner);
        lw_nanoseconds left = pace->turn_ends - now;
        lw_sleep_on(&pace->taking_turns, true, left < NAP ? left : NAP);
        lw_nanoseconds slept = lw_now() - now;
        if (lw_seat_calls(runner) - calls < slept / BUSY_PERIOD)
            return;
        now += slept;
    }
}

void lw_pace_await_turn(lw_pace *pace, lw_seat *seat)
{
    if (period(seat) > BUSY_PERIOD)
        return;
    lw_place place;
    lw_queue_join(&pace->queue, &place);
    sit_out_turn(pace);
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
        if (pace->trial_interval < LONGEST_TRIAL_INTERVAL)
            pace->trial_interval = 2 * pace->trial_interval + WINDOW;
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
