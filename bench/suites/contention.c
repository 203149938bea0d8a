/* The lane against its peers, from several threads. */
#include "bench/suites/suite.h"
#include "bench/suites/traffic.h"
#include "bench/waits.h"

#include <stdio.h>

/* One case: some threads making one kind of traffic. */
typedef struct trial {
    char name[96];
    traffic traffic;
    crowd crowd;
} trial;

static void add_trial(trial *added, const char *label, traffic kind, size_t threads, double seconds,
                      int repetitions)
{
    *added = (trial){.traffic = kind,
                     .crowd = {make_traffic, &added->traffic, threads, .seconds = seconds}};
    snprintf(added->name, sizeof added->name, "%s%s/threads:%zu", guard_name(kind.guard), label,
             threads);
    bench_add(added->name, run_crowd, &added->crowd, 0, repetitions);
}

/* The same traffic under the lane and under each peer. */
static void add_contest(trial contest[GUARD_NONE], const char *label, traffic kind, size_t threads,
                        double seconds, int repetitions)
{
    for (kind.guard = GUARD_LANE; kind.guard < GUARD_NONE; kind.guard++)
        add_trial(&contest[kind.guard], label, kind, threads, seconds, repetitions);
}

static double cost(const trial *measured)
{
    return bench_median(measured->name, "ns");
}

/* In calls a second. */
static double throughput(const trial *measured)
{
    return 1e9 / cost(measured);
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
        compare_row(add_row(report, throughput(contest), "/s", "legacy, %zu threads", threads),
                    guard_name(peer), throughput(&contest[peer]), BENCH_AT_LEAST,
                    peer == GUARD_PTHREAD ? 3 : 1.25);
    compare_row(add_row(report, bench_median(second->name, "share"), "",
                        "legacy, %zu threads: least share in %.2g s", threads,
                        second->crowd.seconds),
                "", 0, BENCH_AT_LEAST, 0.7);
}

void bench_lane(const bench_settings *settings, bench_report *report)
{
    enum { DOUBLINGS = 7 };                   /* from 1 thread to 64 */
    static const size_t judged[] = {1, 3, 6}; /* the doublings that have goals */
    static const char *const names[] = {"Laneway's lane", "pthread mutex", "nsync mutex"};
    double seconds = 0.05 * settings->scale;
    int repetitions = repetitions_of(settings, 5);
    trial reentrant[2];
    trial contests[DOUBLINGS][GUARD_NONE];
    trial whole_seconds[COUNT(judged)];
    for (size_t i = 0; i < COUNT(reentrant); i++)
        add_trial(&reentrant[i], "", (traffic){.guard = GUARD_NONE}, i + 1, seconds, repetitions);
    for (size_t i = 0; i < DOUBLINGS; i++)
        add_contest(contests[i], "", (traffic){0}, (size_t)1 << i, seconds, repetitions);
    for (size_t i = 0; i < COUNT(judged); i++)
        add_trial(&whole_seconds[i], "/long", (traffic){.guard = GUARD_LANE},
                  (size_t)1 << judged[i], settings->scale, repetitions_of(settings, 1));
    run_cases(report);

    compare_row(add_row(report, throughput(&reentrant[1]), "/s", "reentrant, 2 threads"),
                "one thread", throughput(&reentrant[0]), BENCH_AT_LEAST, 1.9);
    for (size_t i = 0; i < COUNT(judged); i++)
        report_back_to_back(report, contests[judged[i]], contests[0], &whole_seconds[i]);

    bench_grid *grid = add_grid(report, "threads");
    for (size_t i = 0; i < DOUBLINGS; i++)
        add_column(grid, "%zu", contests[i]->crowd.threads);
    for (guard which = GUARD_LANE; which < GUARD_NONE; which++) {
        bench_series *series = add_series(grid, "/s", "%s", names[which]);
        for (size_t i = 0; i < DOUBLINGS; i++)
            series->values[i] = throughput(&contests[i][which]);
    }
}

static double against_better_peer(const trial contest[GUARD_NONE])
{
    return throughput(contest) / throughput(&contest[better_peer(contest, "ns")]);
}

void bench_mixed(const bench_settings *settings, bench_report *report)
{
    static const size_t threads[] = {2, 8, 64};
    static const double gaps[] = {0.1, 1, 10}; /* in microseconds, as is the next */
    static const double calls[] = {0, 1, 100};
    static const char *const call_names[] = {"add", "1 µs call", "100 µs call"};
    enum { KINDS = COUNT(threads) * COUNT(calls) };
    trial contests[KINDS][COUNT(gaps)][GUARD_NONE];
    for (size_t i = 0; i < KINDS; i++) {
        for (size_t j = 0; j < COUNT(gaps); j++) {
            double call = calls[i % COUNT(calls)];
            traffic kind = {.gap_steps = steps_for(1e3 * gaps[j]),
                            .call_steps = steps_for(1e3 * call)};
            char label[48];
            snprintf(label, sizeof label, "/call_us:%g/gap_us:%g", call, gaps[j]);
            add_contest(contests[i][j], label, kind, threads[i / COUNT(calls)],
                        0.05 * settings->scale, repetitions_of(settings, 3));
        }
    }
    run_cases(report);

    bench_grid *grid = add_grid(report, "against the better peer, at a gap of");
    for (size_t i = 0; i < KINDS; i++)
        add_series(grid, "", "%zu threads, %s", threads[i / COUNT(calls)],
                   call_names[i % COUNT(calls)]);
    for (size_t j = 0; j < COUNT(gaps); j++) {
        add_column(grid, "%g µs", gaps[j]);
        size_t worst = 0;
        for (size_t i = 0; i < KINDS; i++) {
            grid->series[i].values[j] = against_better_peer(contests[i][j]);
            worst = grid->series[i].values[j] < grid->series[worst].values[j] ? i : worst;
        }
        const trial *contest = contests[worst][j];
        guard peer = better_peer(contest, "ns");
        compare_row(add_row(report, throughput(contest), "/s", "worst at a gap of %g µs: %s",
                            gaps[j], grid->series[worst].subject),
                    guard_name(peer), throughput(&contest[peer]), BENCH_AT_LEAST,
                    gaps[j] < 1 ? 0.85 : 0.95);
    }
}

/* Notes "p50" and "p99", of the time that this thread's calls take. */
static void call_each_millisecond(bench_state *state, const crowd *plan)
{
    bench_waits waits = {0};
    fixture opened;
    traffic_open(&opened, plan->argument, 0);
    for (size_t left = (size_t)(plan->seconds * 1e3) + 1; left > 0; left--) {
        sleep_for(1e-3);
        double start = now();
        traffic_call(&opened, plan->argument);
        waits_add(&waits, now() - start);
    }
    fixture_close(&opened);
    bench_note(state, "p50", waits_percentile(&waits, 50));
    bench_note(state, "p99", waits_percentile(&waits, 99));
}

void bench_rare(const bench_settings *settings, bench_report *report)
{
    double seconds = 0.4 * settings->scale;
    int repetitions = repetitions_of(settings, 3);
    trial alone;
    trial contest[GUARD_NONE];
    add_trial(&alone, "/alone", (traffic){.guard = GUARD_LANE}, 1, seconds / 2, repetitions);
    add_contest(contest, "", (traffic){0}, 1, seconds, repetitions);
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
    compare_row(add_row(report, throughput(contest), "/s", "the loop's calls"), "the loop alone",
                throughput(&alone), BENCH_AT_LEAST, 0.9);
}
