/* The built-in benchmarks. Each suite measures its cases side by side, and reports them as rows
 * and grids. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "bench/report.h"

typedef struct bench_settings {
    double scale;    /* on the time that each repetition takes */
    int repetitions; /* 0 for each suite's own number */
} bench_settings;

typedef struct bench_suite {
    const char *name;
    const char *title;
    void (*run)(const bench_settings *settings, bench_report *report);
    bool on_request;   /* it is no part of the default run */
    const char *chart; /* the title for a chart of its first grid; or NULL */
} bench_suite;

/* Ends with {0}. */
extern const bench_suite bench_suites[];

#endif
