/* The C prototypes that a user has given, as one text for lw_load_options. */
#ifndef STRESS_CALLS_DECLARATIONS_H
#define STRESS_CALLS_DECLARATIONS_H

#include "stress/text/words.h"

typedef struct declarations {
    words files;
    words texts; /* each holds prototypes, or is @FILE, or names a file */
} declarations;

/* Joins the files and then the texts. The caller frees `*joined`, which is NULL if there are none.
 */
bool declarations_join(const declarations *given, char **joined, problem *why);

#endif
