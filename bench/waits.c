#include "bench/waits.h"

#include <math.h>
#include <stddef.h>

void waits_add(bench_waits *waits, double wait)
{
    size_t step = wait < 1 ? 0 : (size_t)(log2(wait) * WAIT_STEPS_AN_OCTAVE);
    waits->steps[step < WAIT_STEPS ? step : WAIT_STEPS - 1]++;
    waits->count++;
    waits->longest = fmax(waits->longest, wait);
}

void waits_merge(bench_waits *waits, const bench_waits *more)
{
    for (size_t step = 0; step < WAIT_STEPS; step++)
        waits->steps[step] += more->steps[step];
    waits->count += more->count;
    waits->longest = fmax(waits->longest, more->longest);
}

double waits_percentile(const bench_waits *waits, unsigned percent)
{
    size_t step = 0;
    for (uint64_t seen = waits->steps[0]; 100 * seen < percent * waits->count;)
        seen += waits->steps[++step];
    return fmin(exp2(((double)step + 1) / WAIT_STEPS_AN_OCTAVE), waits->longest);
}
