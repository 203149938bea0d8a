/* What came of one call: its result or signal, and its arguments afterwards. */
#ifndef STRESS_DRIVER_OUTCOME_H
#define STRESS_DRIVER_OUTCOME_H

#include "stress/calls/call.h"
#include "stress/driver/trial.h"

typedef struct outcome {
    const call *made;
    const lw_vm *vm;
    bool signalled;
} outcome;

/* Takes the first outcome of the plan's call `index` as its serial one, and compares the later ones
 * with that, on the board. Gives false only if memory is short. */
bool outcome_judge(trial *run, size_t index, outcome latest, problem *why);

#endif
