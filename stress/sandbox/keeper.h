/* The process between the command and a worker. */
#ifndef STRESS_SANDBOX_KEEPER_H
#define STRESS_SANDBOX_KEEPER_H

#include "stress/sandbox/sandbox.h"

/* What a worker learns from its keeper, in a way that survives exec. */
#define SCRATCH_VARIABLE "LANEWAY_SCRATCH"
#define WALLS_VARIABLE "LANEWAY_WALLS"
#define NO_WALLS "none"

/* Writes to `news` an errno value, which is 0 once the worker has started, and then a
 * sandbox_ending. It stops the worker on SIGTERM, or when `leash` can be read or is closed. */
_Noreturn void keeper_run(const sandbox_plan *plan, int leash, int news);

/* Has this process sent the signal once that much time has passed. */
bool signal_after(int number, double seconds);

#endif
