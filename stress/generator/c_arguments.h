/* Makes up calls of a plain C function. C leaves a bad argument undefined, so these keep to what
 * the prototype suggests is valid: lengths agree with their buffers, and no address is invented. */
#ifndef STRESS_GENERATOR_C_ARGUMENTS_H
#define STRESS_GENERATOR_C_ARGUMENTS_H

#include "stress/calls/script.h"
#include "stress/catalogue/catalogue.h"

/* As generate_calls. */
bool generate_c_calls(script *calls, const listed_plugin *plugin, size_t index, uint64_t seed,
                      size_t most, problem *why);

/* Whether it seems to free what it is given, so that no call of it can be made twice. */
bool c_function_releases(const lw_proc_info *info);

/* Whether it takes only numbers and read-only strings, so that a crash cannot come of a wrong guess
 * at what a pointer should lead to. */
bool c_function_takes_plain_values(const lw_proc_info *info);

#endif
