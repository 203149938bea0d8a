/* Tries a procedure's made-up calls with one VM, in the sandbox, to find a few worth stressing. */
#ifndef STRESS_DRIVER_AUDITION_H
#define STRESS_DRIVER_AUDITION_H

#include "stress/driver/stress.h"

enum { MOST_CHOSEN = 6 };

typedef struct audition {
    size_t chosen[MOST_CHOSEN]; /* lines */
    size_t count;
    size_t fatal_line; /* the first that ended a worker, or failing that hung one; or NO_LINE */
    ending fatal;
} audition;

enum { MOST_AUDITIONS = 64 };

/* Tries several procedures' candidates, in one worker if none ends it. Uses the plan's paths,
 * options and confinement. */
bool audition_hold(const stress_plan *plan, const script *candidates, audition *results,
                   size_t count, problem *why);

#endif
