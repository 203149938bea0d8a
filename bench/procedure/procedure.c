/* Which spells to run in the time that there is, and what they come to. */
#include "bench/procedure/procedure.h"

#include "bench/clock.h"
#include "bench/machine.h"
#include "bench/procedure/workshop.h"
#include "stress/count.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* In seconds. Once the time is up, a spell is still made if it needs less than the first, and
 * repeated if it needs less than the second. */
static const double WORTH_MAKING = 0.5;
static const double WORTH_REPEATING = 0.1;

/* In seconds: how long a spell may overrun before it has hung, and how long the first calls get. */
static const double LEAST_PATIENCE = 2;
static const double LEAST_FIRST_PATIENCE = 10;

/* More for each thread that shares a processor, since all must run before the spell can end. */
static const double PATIENCE_A_THREAD = 0.2;

/* How far past the time to aim for a slow spell may run. */
static const double GRACE = 1.15;

typedef struct inquiry {
    const bench_question *question;
    bench_answer *answer;
    double spell_seconds;
    size_t round;
    double spent; /* on spells that worked */
    bool stopped;
    spell latest;
} inquiry;

static void lay_out(bench_answer *answer, size_t which, lw_policy policy, size_t most_threads)
{
    bench_policy *under = &answer->policies[which];
    under->policy = policy;
    under->name = policy == LW_NAMED_LANE ? "lane:own" : lw_policy_name(policy);
    answer->width = 0;
    for (size_t threads = 1; threads < 2 * most_threads; threads *= 2) {
        bench_cost *cost = &under->costs[answer->width++];
        cost->threads = threads < most_threads ? threads : most_threads;
        snprintf(cost->name, sizeof cost->name, "%s/threads:%zu", under->name, cost->threads);
    }
}

static spell_plan plan_for(const inquiry *run, const bench_policy *under, size_t threads)
{
    spell_plan plan = {run->question, under, &run->answer->procedure, threads,
                       .seconds = run->spell_seconds};
    size_t queued = (threads - 1) / usable_processors();
    plan.patience = LEAST_PATIENCE + PATIENCE_A_THREAD * (double)queued +
                    2 * (plan.seconds + spell_overhead(&plan, 1));
    return plan;
}

static bool is_affordable(const inquiry *run, const spell_plan *plan)
{
    bool on_lane = plan->under->policy == LW_LEGACY || plan->under->policy == LW_NAMED_LANE;
    double overhead = spell_overhead(plan, on_lane ? 1 : usable_processors());
    return overhead < fmax(run->round ? WORTH_REPEATING : WORTH_MAKING, plan->seconds / 2) ||
           run->spent + overhead <= GRACE * run->question->seconds;
}

static void give_up(bench_policy *under, bench_fate fate, size_t threads, const problem *why)
{
    under->fate = fate;
    under->failed_with = fate == BENCH_REFUSED ? 1 : threads;
    under->why = *why;
}

static void record(inquiry *run, bench_policy *under, bench_cost *cost)
{
    spell *latest = &run->latest;
    bench_sample *sample = &latest->sample;
    if (latest->fate != BENCH_WORKED) {
        give_up(under, latest->fate, cost->threads, &latest->why);
        return;
    }
    *sample = (bench_sample){"", sample->iterations, sample->ns, sample->cpu_ns,
                             .notes = {{"p50", waits_percentile(&latest->waits, 50)},
                                       {"p99", waits_percentile(&latest->waits, 99)},
                                       {"longest", latest->waits.longest}}};
    snprintf(sample->name, sizeof sample->name, "%s", cost->name);
    if (!samples_add(&run->answer->samples, sample)) {
        problem_no_memory(&latest->why);
        give_up(under, BENCH_FAILED, cost->threads, &latest->why);
    }
    waits_merge(&cost->waits, &latest->waits);
    cost->compared += latest->compared;
    cost->differences += latest->differences;
    if (latest->differences > 0 && (cost->threads == 1 || under->policy == LW_LEGACY))
        run->answer->procedure.varies = true;
}

/* A policy that has failed with several threads is trusted with no number of them. */
static bool stands(const bench_policy *under, size_t threads)
{
    return under->fate == BENCH_WORKED || (threads == 1 && under->failed_with > 1);
}

static void measure(inquiry *run, size_t which, size_t column)
{
    bench_policy *under = &run->answer->policies[which];
    bench_cost *cost = &under->costs[column];
    spell_plan plan = plan_for(run, under, cost->threads);
    bool essential = run->round == 0 && (which == AT_ONCE ? column + 1 == run->answer->width
                                                          : which == ON_THE_LANE && column == 0);
    if (run->stopped || !stands(under, cost->threads) || !(essential || is_affordable(run, &plan)))
        return;
    run->stopped = !run->question->watch(under->name, cost->threads);
    if (run->stopped)
        return;
    double start = now();
    spell_run(&plan, &run->latest);
    if (run->latest.fate == BENCH_WORKED)
        run->spent += (now() - start) / 1e9;
    record(run, under, cost);
}

/* Each round measures everything once, so that a noisy spell falls on all alike. What the answer
 * needs most comes first, since a slow procedure leaves no time for the rest. */
static void measure_round(inquiry *run)
{
    static const size_t order[] = {AT_ONCE, ON_THE_LANE, IN_COPIES, ON_ITS_OWN_LANE};
    bench_policy *legacy = &run->answer->policies[ON_THE_LANE];
    /* The first calls, which are the latest spell, are a fair sample of a slow procedure. */
    if (run->round == 0 && run->answer->procedure.later_ns >= 1e9 * WORTH_REPEATING)
        record(run, legacy, legacy->costs);
    else
        measure(run, ON_THE_LANE, 0);
    for (size_t column = run->answer->width; column-- > 0 && stands(legacy, 1);)
        for (size_t i = 0; i < COUNT(order); i++)
            if (order[i] != ON_THE_LANE || column > 0)
                measure(run, order[i], column);
}

static bool make_first_calls(inquiry *run, problem *why)
{
    const bench_question *question = run->question;
    spell_plan plan = {question, .threads = 1, .seconds = question->seconds / 2,
                       .patience = fmax(LEAST_FIRST_PATIENCE, 3 * question->seconds)};
    spell_run(&plan, &run->latest);
    run->answer->procedure = run->latest.found;
    *why = run->latest.why;
    return run->latest.fate == BENCH_WORKED;
}

static const bench_cost *first_to_differ(const bench_answer *answer, const bench_policy *under)
{
    for (size_t i = 0; i < answer->width && under->fate == BENCH_WORKED; i++)
        if (under->costs[i].differences > 0 && !answer->procedure.varies)
            return &under->costs[i];
    return NULL;
}

/* A clock can be steady for a while. So outcomes are wrong only if they still agree on the lane. */
static void judge_differences(inquiry *run)
{
    bench_answer *answer = run->answer;
    bool confirmed = false;
    for (bench_policy *under = answer->policies; under < answer->policies + POLICIES_TRIED;
         under++) {
        if (!confirmed && first_to_differ(answer, under)) {
            spell_plan control = plan_for(run, &answer->policies[ON_THE_LANE], 2);
            control.seconds *= (double)run->question->rounds;
            control.patience += control.seconds;
            spell_run(&control, &run->latest);
            answer->procedure.varies = run->latest.differences > 0;
            confirmed = true;
        }
        const bench_cost *cost = first_to_differ(answer, under);
        if (cost) {
            problem_set(&run->latest.why, PROBLEM_PLUGIN,
                        "gave wrong results (%" PRIu64 " of %" PRIu64 " compared)",
                        cost->differences, cost->compared);
            give_up(under, BENCH_FAILED, cost->threads, &run->latest.why);
        }
    }
}

static void take_medians(bench_answer *answer)
{
    for (bench_policy *under = answer->policies; under < answer->policies + POLICIES_TRIED; under++)
        for (bench_cost *cost = under->costs; cost < under->costs + answer->width; cost++)
            cost->ns = stands(under, cost->threads)
                           ? samples_median(&answer->samples, cost->name, "ns")
                           : NAN;
}

static bool cannot_be_made(const bench_question *question, problem *why)
{
    if (why->kind == PROBLEM_PLUGIN)
        problem_within(why, "%s, with one thread",
                       question->calls.lines[question->line].call.items[0]);
    return false;
}

bool bench_ask(const bench_question *question, bench_answer *answer, problem *why)
{
    inquiry run = {question, .answer = answer};
    bench_policy *legacy = &answer->policies[ON_THE_LANE];
    if (!make_first_calls(&run, why))
        return cannot_be_made(question, why);

    bool has_session = answer->procedure.declared == LW_DECLARED_SESSION;
    lay_out(answer, ON_THE_LANE, LW_LEGACY, question->threads);
    lay_out(answer, ON_ITS_OWN_LANE, LW_NAMED_LANE, question->threads);
    lay_out(answer, AT_ONCE, has_session ? LW_SESSION : LW_REENTRANT, question->threads);
    lay_out(answer, IN_COPIES, LW_PRIVATE, question->threads);
    run.spell_seconds =
        question->seconds / (double)(question->rounds * POLICIES_TRIED * answer->width);

    for (; run.round < question->rounds; run.round++)
        measure_round(&run);
    if (!stands(legacy, 1)) {
        *why = legacy->why;
        return cannot_be_made(question, why);
    }
    judge_differences(&run);
    take_medians(answer);
    return true;
}
