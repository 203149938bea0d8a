/* The benchmarks. Each suite measures its cases side by side, and reports them as rows. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "stress/calls/problem.h"
#include "stress/calls/words.h"

typedef enum bench_bound { BENCH_NO_GOAL, BENCH_AT_MOST, BENCH_AT_LEAST } bench_bound;

/* A measurement, what it is compared with, and the goal for the ratio of the two. A row with no
 * reference has its goal, if any, for the value itself. */
typedef struct bench_row {
    char subject[80];
    char unit[8];
    double value;
    char reference[32];
    double reference_value;
    bench_bound bound;
    double goal;
} bench_row;

/* Holds no pointers, so it can be filled in by another process. */
typedef struct bench_report {
    bench_row rows[64];
    size_t count;
    bool failed; /* then the rows mean nothing */
    problem why;
} bench_report;

typedef struct bench_settings {
    double scale;    /* on the time that each repetition takes */
    int repetitions; /* 0 for each suite's own number */
} bench_settings;

typedef struct bench_suite {
    const char *name;
    const char *title;
    void (*run)(const bench_settings *settings, bench_report *report);
} bench_suite;

/* Ends with {0}. */
extern const bench_suite bench_suites[];

/* What the user's own call costs under each policy, from one thread and from `threads`. Each policy
 * is measured in a process of its own, since a plugin's is fixed at its first load. */
void bench_procedure(const bench_settings *settings, char *path, words line, size_t threads,
                     bench_report *report);

/* The figure that the goal is about, and whether it meets that. */
double bench_row_figure(const bench_row *row);
bool bench_row_meets_goal(const bench_row *row);

#endif
