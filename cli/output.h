/* Where the command's words go. Reports go to output(), which is the real standard output. The
 * stream `stdout` leads to standard error, so that nothing a plugin prints can get into them. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/command.h"
#include "stress/calls/problem.h"

#include <jansson.h>
#include <stdio.h>

bool output_open(void);

/* Gives `status`, unless some of the report could not be written. */
exit_status output_close(exit_status status);

FILE *output(void);

void output_choose_json(void);
bool output_is_json(void);

/* Prints one line of the report, with control characters and invalid UTF-8 escaped. */
PRINTF_LIKE(1) void print_line(const char *format, ...);

/* Prints the whole report, and releases it. */
void print_json(json_t *report);

/* Prints "laneway: ..." on standard error, escaped in the same way. */
PRINTF_LIKE(1) void remark(const char *format, ...);

/* These remark on the failure and, under --json, make it the report. They give EXIT_TROUBLE. */
exit_status fail_with(const problem *why);
PRINTF_LIKE(2) exit_status fail(problem_kind kind, const char *format, ...);

#endif
