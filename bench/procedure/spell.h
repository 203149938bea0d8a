/* One spell of the user's calls, under one policy. Each has a process of its own, since a file's
 * policy is fixed at its first load, and since the procedure may crash or hang. */
#ifndef BENCH_PROCEDURE_SPELL_H
#define BENCH_PROCEDURE_SPELL_H

#include "bench/procedure/procedure.h"

typedef struct spell_plan {
    const bench_question *question;
    const bench_policy *under;    /* NULL for the first calls, as is the next */
    const bench_procedure *known; /* from those */
    size_t threads;
    double seconds;  /* to go on starting calls for; each thread makes at least one */
    double patience; /* after which it counts as hung */
} spell_plan;

/* Holds no pointers, so the other process can fill it in. */
typedef struct spell {
    bench_fate fate;
    problem why;
    bench_procedure found; /* by the first calls */
    bench_sample sample;
    bench_waits waits;
    uint64_t compared;
    uint64_t differences;
} spell;

void spell_run(const spell_plan *plan, spell *result);

#endif
