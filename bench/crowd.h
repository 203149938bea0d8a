/* Threads that call for a set time. Google Benchmark's own threads each make the same number of
 * calls, which would hide an unfair lock. */
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "bench/shim.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct member {
    alignas(64) _Atomic uint64_t calls;
    atomic_bool stop;
    size_t index;
    const void *argument;
    struct gathering *gathering;
} member;

/* Sets itself up, then calls member_ready, then works for as long as member_goes_on. */
typedef void member_body(member *self);

typedef struct crowd {
    member_body *body;
    const void *argument;
    size_t threads;
    double seconds;
    void (*meanwhile)(bench_state *state, const struct crowd *plan); /* instead of sleeping */
} crowd;

/* Notes "ns", the time a call over all the threads, and "share", the least that a thread got as a
 * part of an even share. Both are taken once all are under way. `plan` is a crowd. */
bench_case run_crowd;

/* The two halves of that. Gathering gives NULL, and fails the case, unless all are under way. */
typedef struct gathering gathering;
gathering *crowd_gather(const crowd *plan);
void crowd_disperse(gathering *gathered);

void member_ready(member *self);

static inline bool member_goes_on(member *self, uint64_t calls)
{
    atomic_store_explicit(&self->calls, calls, memory_order_relaxed);
    return !atomic_load_explicit(&self->stop, memory_order_relaxed);
}

#endif
