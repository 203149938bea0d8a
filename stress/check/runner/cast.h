/* A trial makes a few calls, and would spend most of its time registering a large plugin's other
 * procedures. So the linker sends each registration here on its way to the library. */
#ifndef STRESS_CHECK_RUNNER_CAST_H
#define STRESS_CHECK_RUNNER_CAST_H

#include "stress/calls/script.h"

/* From now on, only the procedures that these lines name are registered. False if memory is short.
 */
bool cast_only(const script *lines);

#endif
