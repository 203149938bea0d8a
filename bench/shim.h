/* Google Benchmark, from C. Cases are added, then run together with their repetitions shuffled, so
 * that a noisy spell falls on all of them alike. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "bench/samples.h"

typedef struct bench_state bench_state;

/* One repetition of a case: it sets up, does the work between bench_start and bench_stop, and
 * cleans up. */
typedef void bench_case(bench_state *state, const void *argument);

/* Each repetition is given enough iterations to take `seconds` of processor time, which a busy
 * machine does not stretch; or one, if that is 0. */
void bench_add(const char *name, bench_case *run, const void *argument, double seconds,
               int repetitions);

/* Starts the clock, and gives the number of iterations to make. */
uint64_t bench_start(bench_state *state);
void bench_stop(bench_state *state);

/* Records a figure of the case's own. "ns" replaces the measured time an iteration, and the
 * processor time is scaled with it unless "cpu_ns" replaces that. */
void bench_note(bench_state *state, const char *figure, double value);

/* Runs the cases that have been added, and forgets them. Gives false if memory is short. */
bool bench_run(bench_samples *samples);

/* What Google Benchmark knows of the machine. */
typedef struct bench_machine {
    const char *host;
    double megahertz;
    bool scales_frequency;
    size_t cache_count;
    struct {
        const char *type;
        int level;
        int size;
        int sharers;
    } caches[8];
} bench_machine;

bench_machine bench_this_machine(void);

#ifdef __cplusplus
}
#endif

#endif
