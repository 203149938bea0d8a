/* The lane against its peers, from several threads. */
#include "bench/suite.h"
#include "bench/traffic.h"

#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const size_t THREADS[] = {2, 8, 64};

/* One case: some threads making one kind of traffic. */
typedef struct trial {
    char name[64];
    traffic traffic;
    crowd crowd;
} trial;

static void add_trial(trial *added, traffic kind, size_t threads, double seconds, int repetitions)
{
    *added = (trial){.traffic = kind,
                     .crowd = {make_traffic, &added->traffic, threads, .seconds = seconds}};
    snprintf(added->name, sizeof added->name, "%s/%zu/%ju/%ju/%g", guard_name(kind.guard), threads,
             (uintmax_t)kind.gap_steps, (uintmax_t)kind.call_steps, seconds);
    bench_add(added->name, run_crowd, &added->crowd, 0, repetitions);
}

/* The same traffic under the lane and under each peer. */
static void add_contest(trial contest[GUARD_NONE], traffic kind, size_t threads, double seconds,
                        int repetitions)
{
    for (kind.guard = GUARD_LANE; kind.guard < GUARD_NONE; kind.guard++)
        add_trial(&contest[kind.guard], kind, threads, seconds, repetitions);
}

static double cost(const trial *measured)
{
    return bench_median(measured->name, "ns");
}

/* In calls a millisecond. */
static double throughput(const trial *measured)
{
    return 1e6 / cost(measured);
}

static guard better_peer(const trial contest[GUARD_NONE], const char *figure)
{
    return bench_median(contest[GUARD_PTHREAD].name, figure) <
                   bench_median(contest[GUARD_NSYNC].name, figure)
               ? GUARD_PTHREAD
               : GUARD_NSYNC;
}

static void report_back_to_back(bench_report *report, const trial contest[GUARD_NONE],
                                const trial *alone, const trial *second)
{
    size_t threads = contest->crowd.threads;
    compare_row(add_row(report, cost(contest), "ns", "legacy, %zu threads", threads), "one thread",
                cost(alone), BENCH_AT_MOST, 1.1);
    for (guard peer = GUARD_PTHREAD; peer < GUARD_NONE; peer++)
        compare_row(add_row(report, throughput(contest), "/ms", "legacy, %zu threads", threads),
                    guard_name(peer), throughput(&contest[peer]), BENCH_AT_LEAST,
                    peer == GUARD_PTHREAD ? 3 : 1.25);
    compare_row(add_row(report, bench_median(second->name, "share"), "",
                        "legacy, %zu threads: least share in %.2g s", threads,
                        second->crowd.seconds),
                "", 0, BENCH_AT_LEAST, 0.7);
}

void bench_lane(const bench_settings *settings, bench_report *report)
{
    double seconds = 0.05 * settings->scale;
    int repetitions = repetitions_of(settings, 7);
    trial reentrant[2];
    trial alone;
    trial contests[COUNT(THREADS)][GUARD_NONE];
    trial whole_seconds[COUNT(THREADS)];
    for (size_t i = 0; i < COUNT(reentrant); i++)
        add_trial(&reentrant[i], (traffic){.guard = GUARD_NONE}, i + 1, seconds, repetitions);
    add_trial(&alone, (traffic){.guard = GUARD_LANE}, 1, seconds, repetitions);
    for (size_t i = 0; i < COUNT(THREADS); i++) {
        add_contest(contests[i], (traffic){0}, THREADS[i], seconds, repetitions);
        add_trial(&whole_seconds[i], (traffic){.guard = GUARD_LANE}, THREADS[i], settings->scale,
                  repetitions_of(settings, 1));
    }
    run_cases(report);

    compare_row(add_row(report, throughput(&reentrant[1]), "/ms", "reentrant, 2 threads"),
                "one thread", throughput(&reentrant[0]), BENCH_AT_LEAST, 1.9);
    for (size_t i = 0; i < COUNT(THREADS); i++)
        report_back_to_back(report, contests[i], &alone, &whole_seconds[i]);
}

void bench_mixed(const bench_settings *settings, bench_report *report)
{
    static const double gaps[] = {0.1, 1, 10}; /* in microseconds, as is the next */
    static const double calls[] = {0, 1, 100};
    static const char *const call_names[] = {"add", "1 µs call", "100 µs call"};
    enum { CELLS = COUNT(THREADS) * COUNT(calls) * COUNT(gaps) };
    trial contests[CELLS][GUARD_NONE];
    for (size_t i = 0; i < CELLS; i++) {
        traffic kind = {.gap_steps = steps_for(1e3 * gaps[i % COUNT(gaps)]),
                        .call_steps = steps_for(1e3 * calls[i / COUNT(gaps) % COUNT(calls)])};
        add_contest(contests[i], kind, THREADS[i / COUNT(gaps) / COUNT(calls)],
                    0.05 * settings->scale, repetitions_of(settings, 3));
    }
    run_cases(report);

    for (size_t i = 0; i < CELLS; i++) {
        const trial *contest = contests[i];
        double gap = gaps[i % COUNT(gaps)];
        guard peer = better_peer(contest, "ns");
        compare_row(
            add_row(report, throughput(contest), "/ms", "%zu threads, %s, %g µs gap",
                    contest->crowd.threads, call_names[i / COUNT(gaps) % COUNT(calls)], gap),
            guard_name(peer), throughput(&contest[peer]), BENCH_AT_LEAST, gap < 1 ? 0.85 : 0.95);
    }
}

static int ascending(const void *one, const void *other)
{
    double difference = *(const double *)one - *(const double *)other;
    return (difference > 0) - (difference < 0);
}

/* Notes "p50" and "p99", of the time that this thread's calls take. */
static void call_each_millisecond(bench_state *state, const crowd *plan)
{
    size_t count = (size_t)(plan->seconds * 1e3) + 1;
    double *waits = malloc(count * sizeof *waits);
    if (!waits) {
        succeeded(NULL, LW_NO_MEMORY);
        return;
    }
    fixture opened;
    traffic_open(&opened, plan->argument);
    for (size_t i = 0; i < count; i++) {
        sleep_for(1e-3);
        double start = now();
        traffic_call(&opened, plan->argument);
        waits[i] = now() - start;
    }
    fixture_close(&opened);
    qsort(waits, count, sizeof *waits, ascending);
    bench_note(state, "p50", waits[count / 2]);
    bench_note(state, "p99", waits[count * 99 / 100]);
    free(waits);
}

void bench_rare(const bench_settings *settings, bench_report *report)
{
    double seconds = 0.4 * settings->scale;
    int repetitions = repetitions_of(settings, 3);
    trial alone;
    trial contest[GUARD_NONE];
    add_trial(&alone, (traffic){.guard = GUARD_LANE}, 1, seconds / 2, repetitions);
    add_contest(contest, (traffic){0}, 1, seconds, repetitions);
    for (guard which = GUARD_LANE; which < GUARD_NONE; which++)
        contest[which].crowd.meanwhile = call_each_millisecond;
    run_cases(report);

    static const char *const percentiles[] = {"p50", "p99"};
    for (size_t i = 0; i < COUNT(percentiles); i++) {
        const char *figure = percentiles[i];
        guard peer = better_peer(contest, figure);
        compare_row(add_row(report, bench_median(contest->name, figure), "ns",
                            "the rare call's wait, %s", figure),
                    guard_name(peer), bench_median(contest[peer].name, figure),
                    i == 0 ? BENCH_NO_GOAL : BENCH_AT_MOST, 1);
    }
    compare_row(add_row(report, throughput(contest), "/ms", "the loop's calls"), "the loop alone",
                throughput(&alone), BENCH_AT_LEAST, 0.9);
}
