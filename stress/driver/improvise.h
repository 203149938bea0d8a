/* A stress run on made-up calls. A call that ends the process with one VM is set aside, with its
 * arguments, and the run goes on without it. */
#ifndef STRESS_DRIVER_IMPROVISE_H
#define STRESS_DRIVER_IMPROVISE_H

#include "stress/catalogue/catalogue.h"
#include "stress/driver/stress.h"

typedef struct omission {
    char *call;   /* with its set-up lines, one to a line; or only the procedure's name */
    ending ended; /* ENDED_WELL if nothing happened, but no call was fit to be repeated */
} omission;

typedef struct improvisation {
    uint64_t seed;
    words only; /* globs; if there are any, a procedure's name must match one */
    omission *omissions;
    size_t omission_count;
} improvisation;

/* As stress_run, but fills in the plan's script and calls, and the omissions. Whatever the outcome,
 * the caller releases those, the last with improvisation_free. */
bool stress_improvise(stress_plan *plan, const catalogue *listed, improvisation *made,
                      stress_report *report, problem *why);

void improvisation_free(improvisation *made);

#endif
