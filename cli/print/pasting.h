/* Lines to paste into a shell. Whatever the words hold, pasting one does only what it says. */
#ifndef CLI_PRINT_PASTING_H
#define CLI_PRINT_PASTING_H

#include "stress/calls/declarations.h"

#include <stdio.h>

/* Each adds to the line, which is all that `out` holds. */
void paste_word(FILE *out, const char *word);
void paste_declarations(FILE *out, const declarations *given);

/* Adds nothing if `value` is NULL. */
void paste_option(FILE *out, const char *name, const char *value);

/* LANEWAY_POLICY=..., which must start the line. */
void paste_policy(FILE *out, const char *overrides);

#endif
