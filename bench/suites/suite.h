/* What the suites share. */
#ifndef BENCH_SUITES_SUITE_H
#define BENCH_SUITES_SUITE_H

#include "bench/bench.h"
#include "bench/clock.h"
#include "bench/failure.h"
#include "bench/machine.h"
#include "bench/shim.h"
#include "stress/count.h"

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

/* A figure's median over the repetitions of a case in the report that was last run. */
double bench_median(const char *name, const char *figure);

#endif
