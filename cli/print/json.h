/* Laneway's things as JSON. Jansson's own allocations cannot fail here: see output_open. */
#ifndef CLI_PRINT_JSON_H
#define CLI_PRINT_JSON_H

#include "stress/text/problem.h"

#include <laneway/proc.h>

#include <jansson.h>

/* A string, with U+FFFD for each byte that is not UTF-8; null for NULL. */
json_t *json_text(const char *text);

/* {"kind", "status", "message"} */
json_t *json_problem(const problem *why);

/* The slot that the value is shown by, as the nearest JSON type. */
json_t *json_value(lw_value *value, lw_type type);

/* Writes it as a whole document, in ASCII, and releases it. */
void json_write(FILE *out, json_t *document);

/* The same on one line. */
void json_write_line(FILE *out, json_t *document);

#endif
