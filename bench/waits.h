/* How long calls took to return, as a histogram that is right to about 1%. */
#ifndef BENCH_WAITS_H
#define BENCH_WAITS_H

#include <stdint.h>

enum { WAIT_STEPS_AN_OCTAVE = 64, WAIT_STEPS = 40 * WAIT_STEPS_AN_OCTAVE };

/* Starts as {0}. Times are in nanoseconds. */
typedef struct bench_waits {
    uint64_t count;
    double longest;
    uint64_t steps[WAIT_STEPS];
} bench_waits;

void waits_add(bench_waits *waits, double wait);
void waits_merge(bench_waits *waits, const bench_waits *more);

/* The least wait that `percent` of them do not exceed. */
double waits_percentile(const bench_waits *waits, unsigned percent);

#endif
