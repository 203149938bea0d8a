#include "bench/procedure/workshop.h"

#include "bench/clock.h"
#include "bench/crowd.h"
#include "bench/failure.h"
#include "bench/machine.h"
#include "bench/procedure/caller.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

/* Reading the clock and comparing outcomes would outweigh a quick call, so this part of a spell is
 * watched in that way, and the rest only counted. A spell with room for few calls is all watched.
 */
static const double WATCHED_PART = 0.35;
enum { FEW_CALLS = 20 };

enum { FIRST_CALLS = 10 };
static const double QUICK_NS = 5e7;

/* What the threads of a spell share. */
typedef struct workshop {
    const spell_plan *plan;
    const lw_load_options *options;
    spell *result;
    bool watched;
    pthread_mutex_t mutex; /* guards the result and what follows */
    uint64_t calls;
    double began;
    double ended;
    double cpu_ns;
} workshop;

static bool has_few_calls(const spell_plan *plan)
{
    return plan->known->later_ns * FEW_CALLS > plan->seconds * 1e9;
}

/* Whether each thread first makes one call alone. A slow call is not made twice without reason. */
static bool warms_up(const spell_plan *plan)
{
    const bench_procedure *known = plan->known;
    return !has_few_calls(plan) || (double)plan->threads * known->later_ns < plan->seconds * 1e9 ||
           known->first_ns > 2 * known->later_ns;
}

double spell_overhead(const spell_plan *plan, size_t abreast)
{
    const bench_procedure *known = plan->known;
    double threads = (double)plan->threads;
    double readying =
        (threads + 1) * known->opening_ns + warms_up(plan) * threads * known->first_ns;
    double calling = ceil(threads / (double)abreast) * known->later_ns;
    return (has_few_calls(plan) ? 1 : 2) * (readying + calling) / 1e9;
}

static TIMED uint64_t count_calls(caller *self, member *among, bool fresh)
{
    uint64_t calls = 0;
    while (caller_call(self, fresh) && member_goes_on(among, ++calls))
        continue;
    return calls;
}

static bool timed_call(caller *self, bool fresh, bench_waits *waits)
{
    double start = now();
    bool made = caller_call(self, fresh);
    waits_add(waits, now() - start);
    return made;
}

static void compare(const caller *self, uint64_t expected, spell *seen)
{
    seen->compared++;
    seen->differences += caller_digest(self) != expected;
}

/* The last call is left for the caller to compare, once the clock has stopped. */
static uint64_t watch_calls(caller *self, member *among, bool fresh, const uint64_t *expected,
                            spell *seen)
{
    while (timed_call(self, fresh, &seen->waits) && member_goes_on(among, seen->waits.count))
        if (expected)
            compare(self, *expected, seen);
    return seen->waits.count;
}

static void take_part(member *among)
{
    workshop *shop = (workshop *)among->argument;
    const spell_plan *plan = shop->plan;
    const bench_procedure *known = plan->known;
    spell seen = {0};
    caller self;
    bool ready = caller_open(&self, plan->question, shop->options) &&
                 (!warms_up(plan) || caller_call(&self, true));
    /* A copy may rightly give addresses of its own, so it is compared only with itself. */
    bool in_copy = plan->under->policy == LW_PRIVATE;
    uint64_t expected = ready && in_copy ? caller_digest(&self) : known->digest;
    bool compares = shop->watched && !known->varies && (!in_copy || warms_up(plan));
    /* Where the watched calls also give the throughput, comparing must not slow them. */
    bool compares_all =
        compares && (!has_few_calls(plan) || known->digest_ns < known->later_ns / 100);
    member_ready(among);

    double cpu_ns = -time_on(CLOCK_THREAD_CPUTIME_ID);
    double began = now();
    uint64_t calls = 0;
    if (ready)
        calls = shop->watched ? watch_calls(&self, among, known->spoils_itself,
                                            compares_all ? &expected : NULL, &seen)
                              : count_calls(&self, among, known->spoils_itself);
    double ended = now();
    cpu_ns += time_on(CLOCK_THREAD_CPUTIME_ID);
    if (self.failed)
        case_failed(&self.why);
    else if (compares)
        compare(&self, expected, &seen);

    pthread_mutex_lock(&shop->mutex);
    shop->calls += calls;
    shop->began = fmin(shop->began, began);
    shop->ended = fmax(shop->ended, ended);
    shop->cpu_ns += cpu_ns;
    waits_merge(&shop->result->waits, &seen.waits);
    shop->result->compared += seen.compared;
    shop->result->differences += seen.differences;
    pthread_mutex_unlock(&shop->mutex);
    caller_close(&self);
}

/* The time runs from the first call's start to the last one's end, however few there are. */
static bool run_threads(workshop *shop, bool watched, double seconds)
{
    shop->watched = watched;
    shop->calls = 0;
    shop->began = INFINITY;
    shop->ended = shop->cpu_ns = 0;
    gathering *gathered = crowd_gather(&(crowd){take_part, shop, .threads = shop->plan->threads});
    sleep_for(seconds);
    double stopped = now();
    crowd_disperse(gathered);

    spell *result = shop->result;
    double calls = (double)shop->calls;
    result->sample = (bench_sample){.iterations = shop->calls,
                                    .ns = (shop->ended - shop->began) / calls,
                                    .cpu_ns = shop->cpu_ns / calls};
    /* A long queue is slow to drain, so among plenty of calls each thread's last does not count. */
    double last_calls = (double)shop->plan->threads;
    if (calls > FEW_CALLS * last_calls && shop->plan->threads > usable_processors())
        result->sample.ns = (stopped - shop->began) / (calls - last_calls);
    return !any_case_failed(&result->why);
}

static bench_fate check_policy(workshop *shop)
{
    const spell_plan *plan = shop->plan;
    problem *why = &shop->result->why;
    bench_fate fate = BENCH_WORKED;
    caller self;
    if (!caller_open(&self, plan->question, shop->options)) {
        *why = self.why;
        fate = why->kind == PROBLEM_LOAD ? BENCH_REFUSED : BENCH_FAILED;
    } else if (lw_describe(self.measured->proc)->policy != plan->under->policy) {
        const lw_proc_info *info = lw_describe(self.measured->proc);
        problem_set(why, PROBLEM_LOAD, "it would run as %s (%s)", info->policy_name, info->reason);
        fate = BENCH_REFUSED;
    }
    caller_close(&self);
    return fate;
}

static bench_fate measure(workshop *shop)
{
    bench_fate fate = check_policy(shop);
    if (fate != BENCH_WORKED)
        return fate;
    double seconds = shop->plan->seconds;
    bool worked = has_few_calls(shop->plan)
                      ? run_threads(shop, true, seconds)
                      : run_threads(shop, true, seconds * WATCHED_PART) &&
                            run_threads(shop, false, seconds * (1 - WATCHED_PART));
    return worked ? BENCH_WORKED : BENCH_FAILED;
}

/* Gives the time that it took, and makes it the spell's only sample. */
static double sample_call(caller *self, spell *result)
{
    result->waits = (bench_waits){0};
    double cpu_ns = -time_on(CLOCK_THREAD_CPUTIME_ID);
    timed_call(self, true, &result->waits);
    result->sample = (bench_sample){.iterations = 1,
                                    .ns = result->waits.longest,
                                    .cpu_ns = cpu_ns + time_on(CLOCK_THREAD_CPUTIME_ID)};
    return result->sample.ns;
}

static bench_fate make_first_calls(workshop *shop)
{
    spell *result = shop->result;
    bench_procedure *found = &result->found;
    caller self;
    double start = now();
    if (caller_open(&self, shop->plan->question, shop->options)) {
        found->opening_ns = now() - start;
        const lw_proc_info *info = lw_describe(self.measured->proc);
        snprintf(found->name, sizeof found->name, "%s", info->name);
        found->declared = info->declared;
        found->first_ns = found->later_ns = sample_call(&self, result);
        double digesting = now();
        found->digest = caller_digest(&self);
        found->digest_ns = now() - digesting;
        for (size_t i = 0; i < self.measured->argc; i++)
            found->spoils_itself |= call_changed(self.measured, i);
    }
    /* A second call if there is time, and more while they are quick. */
    double allowed = shop->plan->seconds * 1e9;
    for (size_t i = 1; i < FIRST_CALLS && !self.failed && now() - start < allowed; i++) {
        double taken = sample_call(&self, result);
        found->later_ns = i == 1 ? taken : fmin(found->later_ns, taken);
        found->varies |= caller_digest(&self) != found->digest;
        allowed = fmin(allowed, QUICK_NS);
    }
    result->why = self.why;
    caller_close(&self);
    return self.failed ? BENCH_FAILED : BENCH_WORKED;
}

bench_fate workshop_run(const spell_plan *plan, const lw_load_options *options, spell *result)
{
    workshop shop = {plan, options, result, .mutex = PTHREAD_MUTEX_INITIALIZER};
    return plan->known ? measure(&shop) : make_first_calls(&shop);
}
