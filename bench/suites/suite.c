#include "bench/suites/suite.h"

#include <assert.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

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

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool failed; /* guarded by the mutex, as is the next */
static problem first_failure;

static const bench_samples *latest;

int repetitions_of(const bench_settings *settings, int usual)
{
    return settings->repetitions ? settings->repetitions : usual;
}

void case_failed(const problem *why)
{
    pthread_mutex_lock(&mutex);
    if (!failed)
        first_failure = *why;
    failed = true;
    pthread_mutex_unlock(&mutex);
}

bool any_case_failed(problem *why)
{
    pthread_mutex_lock(&mutex);
    bool any = failed;
    if (any)
        *why = first_failure;
    pthread_mutex_unlock(&mutex);
    return any;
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

bench_row *add_row(bench_report *report, double value, const char *unit, const char *subject, ...)
{
    assert(report->count < COUNT(report->rows));
    bench_row *row = &report->rows[report->count++];
    *row = (bench_row){.value = value};
    snprintf(row->unit, sizeof row->unit, "%s", unit);
    va_list arguments;
    va_start(arguments, subject);
    vsnprintf(row->subject, sizeof row->subject, subject, arguments);
    va_end(arguments);
    return row;
}

void compare_row(bench_row *row, const char *reference, double value, bench_bound bound,
                 double goal)
{
    snprintf(row->reference, sizeof row->reference, "%s", reference);
    row->reference_value = value;
    row->bound = bound;
    row->goal = goal;
}

bench_grid *add_grid(bench_report *report, const char *heading)
{
    assert(report->grid_count < COUNT(report->grids));
    bench_grid *grid = &report->grids[report->grid_count++];
    grid->heading = heading;
    return grid;
}

void add_column(bench_grid *grid, const char *label, ...)
{
    assert(grid->width < MOST_COLUMNS);
    va_list arguments;
    va_start(arguments, label);
    vsnprintf(grid->columns[grid->width++], sizeof *grid->columns, label, arguments);
    va_end(arguments);
}

bench_series *add_series(bench_grid *grid, const char *unit, const char *subject, ...)
{
    assert(grid->count < COUNT(grid->series));
    bench_series *series = &grid->series[grid->count++];
    series->unit = unit;
    va_list arguments;
    va_start(arguments, subject);
    vsnprintf(series->subject, sizeof series->subject, subject, arguments);
    va_end(arguments);
    return series;
}

double bench_row_figure(const bench_row *row)
{
    return row->reference[0] ? row->value / row->reference_value : row->value;
}

bool bench_row_meets_goal(const bench_row *row)
{
    double figure = bench_row_figure(row);
    return row->bound == BENCH_AT_MOST ? figure <= row->goal : figure >= row->goal;
}

size_t bench_processors(void)
{
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return (size_t)(known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN));
}

double heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}
