/* Calls to the benchmark's plugin under Laneway's lane or one of its peers. A peer is the reentrant
 * call with a mutex around it. */
#ifndef BENCH_SUITES_TRAFFIC_H
#define BENCH_SUITES_TRAFFIC_H

#include "bench/crowd.h"
#include "bench/suites/fixture.h"

typedef enum guard {
    GUARD_LANE,
    GUARD_PTHREAD, /* recursive, as cRexx's lane is */
    GUARD_NSYNC,
    GUARD_NONE /* also the number of guards that exclude */
} guard;

typedef struct traffic {
    guard guard;
    uint64_t gap_steps;              /* of work between calls */
    uint64_t call_steps;             /* of work in a call; 0 for the two-int add */
    const placement *const *plugins; /* one for each thread; NULL for the shipped one */
} traffic;

const char *guard_name(guard which);

/* How many steps of work take that long here. */
uint64_t steps_for(double nanoseconds);

void traffic_open(fixture *opened, const traffic *kind, size_t thread);

/* One call, with no gap. */
void traffic_call(fixture *opened, const traffic *kind);

/* For a crowd whose argument is a `traffic`. */
member_body make_traffic;

#endif
