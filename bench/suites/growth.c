#include "bench/suites/growth.h"

#include "bench/suites/suite.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

/* A run at a scale below this leaves out the largest size, which cannot be made any shorter. */
static const double BRIEF = 0.1;

typedef struct sized_case {
    char name[128];
    call_case timed;
} sized_case;

static void add_size(bench_grid *grid, size_t size, bool in_bytes)
{
    static const char *const units[][3] = {{"", ",000", ",000,000"}, {" B", " kB", " MB"}};
    size_t thousands = 0;
    for (; size % 1000 == 0 && thousands < 2; size /= 1000)
        thousands++;
    add_column(grid, "%zu%s", size, units[in_bytes][thousands]);
}

static void fill(bench_series *series, const sized_case *sized, size_t width, const char *figure,
                 double needs)
{
    series->needs = needs;
    series->growth = NAN;
    for (size_t i = 0; i < width; i++)
        series->values[i] = bench_median(sized[i].name, figure);
    for (size_t i = 1; i < width; i++) {
        double decades = log10((double)sized[i].timed.size / (double)sized[i - 1].timed.size);
        series->growth =
            fmax(series->growth, pow(series->values[i] / series->values[i - 1], 1 / decades));
    }
}

void measure_growth(const growth_study *study, const bench_settings *settings, bench_report *report)
{
    bench_grid *grid = add_grid(report, study->heading);
    bool brief = settings->scale < BRIEF;
    for (const size_t *size = study->sizes; size[brief]; size++)
        add_size(grid, *size, study->in_bytes);

    sized_case cases[COUNT(grid->series)][COUNT(study->sizes)] = {0};
    assert(study->count <= COUNT(cases));
    for (size_t i = 0; i < study->count; i++) {
        const growth_case *kind = &study->cases[i];
        for (size_t j = 0; j < grid->width; j++) {
            sized_case *sized = &cases[i][j];
            sized->timed = kind->timed;
            sized->timed.size = study->sizes[j];
            snprintf(sized->name, sizeof sized->name, "%s/%s:%zu", kind->timed.name, study->name,
                     study->sizes[j]);
            if (!kind->most || study->sizes[j] <= kind->most)
                bench_add(sized->name, kind->timed.run ? kind->timed.run : time_calls,
                          &sized->timed, 0.005 * settings->scale, repetitions_of(settings, 7));
        }
    }
    run_cases(report);

    for (size_t i = 0; i < study->count; i++) {
        const growth_case *kind = &study->cases[i];
        fill(add_series(grid, "ns", "%s", kind->timed.name), cases[i], grid->width, "ns",
             kind->needs);
        if (kind->memory)
            fill(add_series(grid, "B", "%s", kind->memory), cases[i], grid->width, "bytes",
                 kind->needs);
    }
}
