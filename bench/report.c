#include "bench/report.h"

#include "stress/count.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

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
