/* What was measured, one repetition at a time. */
#ifndef BENCH_SAMPLES_H
#define BENCH_SAMPLES_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_NOTES = 4 };

typedef struct bench_sample {
    char name[160]; /* of its case */
    uint64_t iterations;
    double ns;     /* an iteration */
    double cpu_ns; /* the same, in processor time over all threads */
    struct {
        char figure[16]; /* "" after the last */
        double value;
    } notes[MOST_NOTES];
} bench_sample;

/* Starts as {0}; the owner frees `items`. */
typedef struct bench_samples {
    bench_sample *items;
    size_t count;
} bench_samples;

/* Gives the copy; NULL if memory is short. */
bench_sample *samples_add(bench_samples *samples, const bench_sample *added);

/* A figure's median over a case's samples: "ns", "cpu_ns" or a note's. NaN if there is none. */
double samples_median(const bench_samples *samples, const char *name, const char *figure);

#endif
