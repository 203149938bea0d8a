/* What the suites share. */
#ifndef BENCH_SUITES_SUITE_H
#define BENCH_SUITES_SUITE_H

#include "bench/bench.h"
#include "bench/clock.h"
#include "bench/shim.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

void bench_calls(const bench_settings *settings, bench_report *report);
void bench_lane(const bench_settings *settings, bench_report *report);
void bench_mixed(const bench_settings *settings, bench_report *report);
void bench_rare(const bench_settings *settings, bench_report *report);
void bench_loads(const bench_settings *settings, bench_report *report);
void bench_policies(const bench_settings *settings, bench_report *report);
void bench_declared(const bench_settings *settings, bench_report *report);
void bench_interfaces(const bench_settings *settings, bench_report *report);
void bench_values(const bench_settings *settings, bench_report *report);
void bench_objects(const bench_settings *settings, bench_report *report);
void bench_hosts(const bench_settings *settings, bench_report *report);

/* The number of repetitions to make, given the suite's own. */
int repetitions_of(const bench_settings *settings, int usual);

/* Runs the cases that have been added. A case that fails, on any thread, says so with case_failed,
 * and the first such failure goes in the report. */
void run_cases(bench_report *report);
void case_failed(const problem *why);

/* Whether any case has failed in this process; if so, `why` is the first failure. */
bool any_case_failed(problem *why);

/* A figure's median over the repetitions of a case in the report that was last run. */
double bench_median(const char *name, const char *figure);

/* Adds a row with no reference and no goal. */
PRINTF_LIKE(4)
bench_row *add_row(bench_report *report, double value, const char *unit, const char *subject, ...);

void compare_row(bench_row *row, const char *reference, double value, bench_bound bound,
                 double goal);

bench_grid *add_grid(bench_report *report, const char *heading);
PRINTF_LIKE(2) void add_column(bench_grid *grid, const char *label, ...);
PRINTF_LIKE(3)
bench_series *add_series(bench_grid *grid, const char *unit, const char *subject, ...);

/* Bytes from malloc, over all threads. */
double heap_in_use(void);

#endif
