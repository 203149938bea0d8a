/* Finds the accesses in a trace that nothing keeps apart. It is a pure function of the trace.
 *
 * Mutexes are judged by locksets, so a race shows whichever thread happened to go first. They order
 * two threads only when one reads, under a lock, what the other wrote under it. Atomics order them
 * as happens-before does, and so does any word that could be an atomic. A lane is as a mutex. */
#ifndef STRESS_CHECK_ANALYSER_H
#define STRESS_CHECK_ANALYSER_H

#include "stress/check/pool.h"
#include "stress/check/trace.h"

typedef enum severity {
    SEVERITY_SUSPECT, /* it counts only with a witness */
    SEVERITY_DOUBT,   /* a race, unless these moves are atomic loads and stores */
    SEVERITY_RACE
} severity;

typedef struct conflict {
    const event *first;
    const event *second;
    severity level;
} conflict;

typedef struct analysis {
    conflict *conflicts; /* one for each pair of instructions and severity, in order of discovery */
    size_t count;
    bool *
        contended; /* for each event: two threads use its word, safely or not, and one changes it */
} analysis;

analysis analyse(trace of, pool **memory);

/* In a trace where step `paused` gave way to the next: a read by it that the other step made stale,
 * and the write that it then made all the same. Gives false if there is none. */
bool find_stale_decision(trace of, unsigned paused, conflict *found);

#endif
