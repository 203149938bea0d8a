/* What a suite has found: rows that compare two measurements, and grids. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/samples.h"
#include "stress/text/problem.h"

typedef enum bench_bound { BENCH_NO_GOAL, BENCH_AT_MOST, BENCH_AT_LEAST } bench_bound;

/* A measurement, what it is compared with, and the goal for the ratio of the two. A row with no
 * reference has its goal, if any, for the value itself. */
typedef struct bench_row {
    char subject[80];
    char unit[8]; /* "ns", "B", "/s" or "" */
    double value;
    char reference[32];
    double reference_value;
    bench_bound bound;
    double goal;
} bench_row;

enum { MOST_COLUMNS = 12 };

typedef struct bench_series {
    char subject[80];
    const char *unit;
    double values[MOST_COLUMNS]; /* NaN where there is none */
    /* The most that a value grew from one column to the next, as a factor for ten times the size,
     * and the factor that the job itself needs. Both are 0 unless the columns are sizes. */
    double growth;
    double needs;
} bench_series;

/* Several things, each measured at the same few sizes or numbers of threads. */
typedef struct bench_grid {
    const char *heading; /* what the columns count */
    char columns[MOST_COLUMNS][16];
    size_t width;
    bench_series series[16];
    size_t count;
} bench_grid;

/* Starts as {0}; the owner frees the samples. */
typedef struct bench_report {
    bench_row rows[64];
    size_t count;
    bench_grid grids[4];
    size_t grid_count;
    bench_samples samples;
    bool failed; /* then the rest means nothing */
    problem why;
} bench_report;

/* Adds a row with no reference and no goal. */
PRINTF_LIKE(4)
bench_row *add_row(bench_report *report, double value, const char *unit, const char *subject, ...);

void compare_row(bench_row *row, const char *reference, double value, bench_bound bound,
                 double goal);

bench_grid *add_grid(bench_report *report, const char *heading);
PRINTF_LIKE(2) void add_column(bench_grid *grid, const char *label, ...);
PRINTF_LIKE(3)
bench_series *add_series(bench_grid *grid, const char *unit, const char *subject, ...);

/* The figure that the goal is about, and whether it meets that. */
double bench_row_figure(const bench_row *row);
bool bench_row_meets_goal(const bench_row *row);

#endif
