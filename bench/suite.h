/* What the suites share. */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include "bench/bench.h"
#include "bench/shim.h"

/* For code that is timed, so that changes elsewhere do not move it across cache lines. */
#define TIMED __attribute__((aligned(64), noinline))

void bench_calls(const bench_settings *settings, bench_report *report);
void bench_lane(const bench_settings *settings, bench_report *report);
void bench_mixed(const bench_settings *settings, bench_report *report);
void bench_rare(const bench_settings *settings, bench_report *report);
void bench_loads(const bench_settings *settings, bench_report *report);

/* The number of repetitions to make, given the suite's own. */
int repetitions_of(const bench_settings *settings, int usual);

/* Runs the cases that have been added. A case that fails, on any thread, says so with case_failed,
 * and the first such failure goes in the report. */
void run_cases(bench_report *report);
void case_failed(const problem *why);

/* Adds a row with no reference and no goal. */
PRINTF_LIKE(4)
bench_row *add_row(bench_report *report, double value, const char *unit, const char *subject, ...);

void compare_row(bench_row *row, const char *reference, double value, bench_bound bound,
                 double goal);

/* Monotonic, in nanoseconds. */
double now(void);

void sleep_for(double seconds);

#endif
