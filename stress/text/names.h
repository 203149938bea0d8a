/* What a name resembles. */
#ifndef STRESS_TEXT_NAMES_H
#define STRESS_TEXT_NAMES_H

#include "stress/text/problem.h"

/* Appends "; did you mean ...?" and gives true, if any name is near. `name_at` gives NULL past the
 * last. */
bool suggest_names(const char *wanted, const char *(*name_at)(const void *names, size_t index),
                   const void *names, problem *why);

const char *without_namespace(const char *name);

/* Whether the name holds, in any letter case, one of the lower-case parts, which have blanks
 * between them. */
bool name_suggests(const char *name, const char *parts);

#endif
