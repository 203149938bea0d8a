/* How time and memory grow with the size of a job. */
#ifndef BENCH_SUITES_GROWTH_H
#define BENCH_SUITES_GROWTH_H

#include "bench/suites/calls.h"

typedef struct growth_case {
    call_case timed;    /* which is run with each size */
    double needs;       /* by how much the job grows at ten times the size */
    const char *memory; /* if it notes "bytes", a name for those; else NULL */
    size_t most;        /* the largest size that it takes; 0 for any */
} growth_case;

typedef struct growth_study {
    const char *heading;
    const char *name; /* in the cases' names */
    bool in_bytes;
    size_t sizes[6]; /* end with 0 */
    const growth_case *cases;
    size_t count;
} growth_study;

/* Adds a grid to the report. */
void measure_growth(const growth_study *study, const bench_settings *settings,
                    bench_report *report);

#endif
