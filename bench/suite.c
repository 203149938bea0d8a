#include "bench/suite.h"

#include <assert.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

const bench_suite bench_suites[] = {
    {"calls", "What one call costs", bench_calls},
    {"lane", "Threads that call back to back", bench_lane},
    {"mixed", "Legacy calls with the VM's own work between them", bench_mixed},
    {"rare", "A call each millisecond, beside a thread in a tight loop", bench_rare},
    {"loads", "Loading, VM churn and rollback", bench_loads},
    {0},
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool failed; /* guarded by the mutex while cases run, as is the next */
static problem first_failure;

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

void run_cases(bench_report *report)
{
    bench_run();
    report->failed = failed;
    report->why = first_failure;
}

bench_row *add_row(bench_report *report, double value, const char *unit, const char *subject, ...)
{
    assert(report->count < sizeof report->rows / sizeof *report->rows);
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

double bench_row_figure(const bench_row *row)
{
    return row->reference[0] ? row->value / row->reference_value : row->value;
}

bool bench_row_meets_goal(const bench_row *row)
{
    double figure = bench_row_figure(row);
    return row->bound == BENCH_AT_MOST ? figure <= row->goal : figure >= row->goal;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

void sleep_for(double seconds)
{
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}
