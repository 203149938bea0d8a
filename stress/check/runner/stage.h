/* Performs a trial's score, in a process that has run no plugin code before. */
#ifndef STRESS_CHECK_RUNNER_STAGE_H
#define STRESS_CHECK_RUNNER_STAGE_H

#include "stress/check/trial.h"
#include "stress/text/words.h"

#include <laneway/plugin.h>

/* Ends the process. A `debugged` one has no time limits, and prints each outcome. */
_Noreturn void stage_perform(trial *run, words paths, const lw_load_options *options,
                             bool debugged);

#endif
