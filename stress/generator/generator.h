/* Makes up calls from a procedure's signature, and from the constants and strings in its code. */
#ifndef STRESS_GENERATOR_GENERATOR_H
#define STRESS_GENERATOR_GENERATOR_H

#include "stress/calls/script.h"
#include "stress/catalogue/catalogue.h"

enum { DEFAULT_SEED = 1 };

/* Enough for every kind of argument, and the constants of most procedures, to have a turn. */
enum { GENERATED_CALLS = 96 };

/* Adds up to `most` different calls to the plugin's procedure `index`, likeliest to be accepted
 * first, each after any set-up lines that make its handles. They depend only on the plugin's file,
 * the index and the seed. It adds none if the procedure cannot be called. No plugin code runs. */
bool generate_calls(script *calls, const listed_plugin *plugin, size_t index, uint64_t seed,
                    size_t most, problem *why);

#endif
