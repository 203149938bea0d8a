/* The two trials, and what they add up to. */
#include "stress/driver/supervisor.h"

#include "stress/catalogue/sanitizer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_DIFFERENCES = 16 };
static const double shortest_control = 1.25; /* seconds: a clock must get to tick */

bool stress_select_calls(stress_plan *plan, problem *why)
{
    plan->calls.lines = calloc(plan->script.count + 1, sizeof *plan->calls.lines);
    if (!plan->calls.lines)
        return problem_no_memory(why);
    for (size_t i = 0; i < plan->script.count; i++)
        if (!plan->script.lines[i].setup)
            plan->calls.lines[plan->calls.count++] = i;
    return true;
}

/* Failing a known culprit, prefers threads in a procedure to those that were waiting for one. */
static bool is_implicated(const trial *run, const call_record *record)
{
    const worker_record *culprit = PEEK(run->shared->culprit);
    if (culprit)
        return PEEK(culprit->calling) == record;
    bool calling = false;
    bool any_entered = false;
    for (size_t i = 0; i < run->plan->vms; i++) {
        const worker_record *each = &run->shared->workers[i];
        if (PEEK(each->calling) == record && PEEK(each->entered))
            return true;
        calling |= PEEK(each->calling) == record;
        any_entered |= PEEK(each->entered);
    }
    return calling && !any_entered;
}

static finding first_finding(const call_record *record)
{
    if (PEEK(record->made) == 0 && PEEK(record->differences) == 0)
        return FOUND_UNTESTED;
    return PEEK(record->differences) > 0 ? FOUND_UNCONFIRMED : record->steadiness;
}

static void report_lanes(const board *shared, stress_report *report)
{
    for (const lane_record *each = shared->lanes; each < shared->lanes + LANES && *each->policy;
         each++) {
        lane_report *next = &report->lanes[report->lane_count++];
        memcpy(next->policy, each->policy, POLICY_SIZE - 1);
        next->entries = PEEK(each->entries);
        next->overlaps = PEEK(each->overlaps);
        report->all_lanes.entries += next->entries;
        report->all_lanes.overlaps += next->overlaps;
    }
}

static void report_first_trial(const trial *run, stress_report *report)
{
    const board *shared = run->shared;
    stress_progress totals = trial_progress(run);
    report->seconds = totals.seconds;
    report->made = totals.calls;
    report->fault = shared->fault;
    report->fault.text[sizeof report->fault.text - 1] = '\0';
    size_t setting_up = PEEK(shared->setting_up);
    report->setup_line = setting_up < run->plan->script.count ? setting_up : NO_LINE;
    report->counted = shared->counted;
    statistics_mend(&report->counted);
    report_lanes(shared, report);
    for (disturbance kind = 0; kind < DISTURBANCES; kind++)
        report->disturbances[kind] = PEEK(shared->disturbances[kind]);

    for (size_t i = 0; i < run->plan->calls.count; i++) {
        const call_record *record = &shared->calls[i];
        report->calls[i] = (call_report){
            .found = first_finding(record),
            .bound = record->bound,
            .signalled = record->signalled,
            .lonely =
                record->arguments_digest && !shared->calls[record->first_of_procedure].has_variety,
            .implicated = is_implicated(run, record),
            .on_lane = record->lane < NO_LANE,
            .made = PEEK(record->made),
            .differences = PEEK(record->differences),
            .most_at_once = PEEK(shared->calls[record->first_of_procedure].most_inside),
            .texts = record->texts,
        };
        memcpy(report->calls[i].policy, record->policy, POLICY_SIZE - 1);
    }
}

/* A crash, an exit or a hang that the other VMs may have had a part in. */
static bool needs_explaining(const trial *first, ending end)
{
    return ended_by_plugin(end) && PEEK(first->shared->began) > 0;
}

static replay plan_replay(const trial *first, const stress_report *report)
{
    double ran = fmin(report->seconds, first->plan->seconds);
    /* Something that is rare in a serial run too needs longer to show itself. */
    double seconds = ran;
    for (size_t i = 0; i < first->plan->calls.count; i++)
        if (report->calls[i].differences > 0 && report->calls[i].differences < FEW_DIFFERENCES)
            seconds = 3 * ran;
    return (replay){
        .first = first->shared,
        .whole = needs_explaining(first, report->ended),
        .seconds = fmax(seconds, shortest_control),
        .limit = 10 + 10 * ran,
    };
}

static void report_control(const trial *control, ending end, stress_report *report)
{
    const board *shared = control->shared;
    for (size_t i = 0; i < control->plan->calls.count; i++) {
        call_report *each = &report->calls[i];
        if (each->found != FOUND_UNCONFIRMED)
            continue;
        if (varies_in_control(&control->repeat->first->calls[i], &shared->calls[i])) {
            each->found = FOUND_VARIES_LATER;
            each->differences = 0;
        } else if (shared->replayed) {
            each->found = FOUND_WRONG;
        }
    }
    if (control->repeat->whole && ended_by_plugin(end))
        report->cause = BLAME_SERIAL;
    else if (control->repeat->whole && shared->replayed)
        report->cause = BLAME_CONCURRENCY;
}

static stress_verdict verdict(const stress_plan *plan, const stress_report *report)
{
    bool failed = report->all_lanes.overlaps > 0 || report->ended.kind == ENDED_FAULT ||
                  report->cause == BLAME_CONCURRENCY;
    bool doubtful = ended_by_plugin(report->ended);
    bool all_refused = plan->confinement != CONFINED_NOT; /* a user may mean to stress a signal */
    for (size_t i = 0; i < plan->calls.count; i++) {
        finding found = report->calls[i].found;
        all_refused &= report->calls[i].signalled;
        failed |= found == FOUND_WRONG;
        doubtful |= found == FOUND_UNCONFIRMED || found == FOUND_UNTESTED;
    }
    if (failed)
        return STRESS_FAILED;
    return doubtful || all_refused ? STRESS_INCONCLUSIVE : STRESS_PASSED;
}

static bool run_trial(trial *run, ending *end, stress_report *report, problem *why)
{
    run->shared = board_create(run->plan);
    if (!run->shared)
        return problem_set(why, PROBLEM_SYSTEM, "cannot map memory: %s", strerror(errno));
    return supervise(run, end, &report->interrupted, why);
}

static bool run_control(const trial *first, stress_report *report, problem *why)
{
    replay repeat = plan_replay(first, report);
    trial control = {.plan = first->plan, .needed = first->needed, .repeat = &repeat};
    ending end;
    bool ran = run_trial(&control, &end, report, why);
    if (ran)
        report_control(&control, end, report);
    board_destroy(control.shared);
    return ran;
}

static bool run_trials(trial *first, stress_report *report, problem *why)
{
    if (!run_trial(first, &report->ended, report, why))
        return false;
    report_first_trial(first, report);

    bool began = PEEK(first->shared->began) > 0;
    if (report->ended.kind == ENDED_FAULT && !began) {
        *why = report->fault;
        return false;
    }
    if (ended_by_plugin(report->ended) && !began)
        report->cause = BLAME_SERIAL;

    bool amiss = needs_explaining(first, report->ended) || trial_progress(first).differences > 0;
    if (amiss && !report->interrupted && !run_control(first, report, why))
        return false;
    report->verdict = verdict(first->plan, report);
    return true;
}

bool stress_run(const stress_plan *plan, stress_report *report, problem *why)
{
    bool *needed = calloc(plan->script.count, sizeof *needed);
    *report = (stress_report){.calls = calloc(plan->calls.count, sizeof(call_report))};
    if (needed)
        script_mark_needs(&plan->script, plan->calls.lines, plan->calls.count, needed);
    trial first = {.plan = plan, .needed = needed};
    bool ran = sanitizer_none_missing(plan->paths, why) &&
               (needed && report->calls ? run_trials(&first, report, why) : problem_no_memory(why));
    board_destroy(first.shared);
    free(needed);
    return ran;
}
