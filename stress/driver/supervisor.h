/* Runs a trial in a child process, and sees that it ends. */
#ifndef STRESS_DRIVER_SUPERVISOR_H
#define STRESS_DRIVER_SUPERVISOR_H

#include "stress/driver/trial.h"
#include "stress/sandbox/sandbox.h"

/* Gives false if the process could not be made. Sets `interrupted` if the plan's watcher asked to
 * stop. The trial needs its first four fields. */
bool supervise(trial *run, ending *end, bool *interrupted, problem *why);

/* The trial's totals so far. */
stress_progress trial_progress(const trial *run);

/* Takes any exit for ENDED_EXIT. */
ending ending_of(sandbox_ending worker);

#endif
