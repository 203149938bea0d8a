/* A sanitizer's runtime must be in a process from its start, so a plugin cannot bring its own. */
#ifndef STRESS_CATALOGUE_SANITIZER_H
#define STRESS_CATALOGUE_SANITIZER_H

#include "stress/text/problem.h"
#include "stress/text/words.h"

#include <limits.h>

typedef struct sanitizer {
    const char *plugin; /* that was built with it; NULL if none was */
    const char *name;   /* as -fsanitize takes it */
    char runtime[NAME_MAX + 1];
} sanitizer;

/* The first that one of these plugins needs and this program lacks. */
sanitizer sanitizer_missing(words paths);

/* For work that loads the plugins into a copy of this process. */
bool sanitizer_none_missing(words paths, problem *why);

#endif
