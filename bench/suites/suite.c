#include "bench/suites/suite.h"

const bench_suite bench_suites[] = {
    {"calls", "What one call costs", .run = bench_calls},
    {"lane", "Threads that call back to back", bench_lane,
     .chart = "Calls to a procedure that is not thread-safe"},
    {"mixed", "Legacy calls with the VM's own work between them", .run = bench_mixed},
    {"rare", "A call each millisecond, beside a thread in a tight loop", .run = bench_rare},
    {"loads", "Loading, VM churn and rollback", .run = bench_loads},
    {"policies", "Named lanes and private copies", .run = bench_policies},
#if LW_HAVE_FFI
    {"declared", "Plain C functions, against a bare ffi_call", .run = bench_declared},
#endif
    {"interfaces", "Each way in", bench_interfaces, .on_request = true},
    {"values", "Values and callbacks, small and large", bench_values, .on_request = true},
    {"objects", "Static providers and classes", bench_objects, .on_request = true},
    {"hosts", "Many VMs, procedures and threads", bench_hosts, .on_request = true},
    {0},
};

static const bench_samples *latest;

int repetitions_of(const bench_settings *settings, int usual)
{
    return settings->repetitions ? settings->repetitions : usual;
}

void run_cases(bench_report *report)
{
    latest = &report->samples;
    bool whole = bench_run(&report->samples) || problem_no_memory(&report->why);
    report->failed |= any_case_failed(&report->why) || !whole;
}

double bench_median(const char *name, const char *figure)
{
    return samples_median(latest, name, figure);
}
