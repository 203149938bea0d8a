/* Values as text, in both directions. docs/command.md gives the notation. */
#ifndef STRESS_CALLS_NOTATION_H
#define STRESS_CALLS_NOTATION_H

#include "stress/calls/slots.h"
#include "stress/text/problem.h"

#include <stdio.h>

/* Sets a blank value from the text, in the one slot that `type` calls for. */
bool value_parse(lw_value *value, lw_type type, const char *text, problem *why);

/* Writes everything that the value holds, as one line of printable UTF-8, with strings in quotes.
 */
void value_write(FILE *out, lw_value *value, lw_type type);

/* The same as a string, which the caller frees; NULL if memory is short. */
char *value_literal(lw_value *value, lw_type type);

/* The same for one slot alone. */
char *slot_literal(lw_value *value, lw_type type, slot which);

#endif
