/* Where the command's words go. Reports go to output(), which is the real standard output. The
 * stream `stdout` leads to standard error, so that nothing a plugin prints can get into them. */
#ifndef CLI_PRINT_OUTPUT_H
#define CLI_PRINT_OUTPUT_H

#include "cli/command.h"
#include "stress/text/problem.h"

#include <jansson.h>
#include <stdio.h>

bool output_open(void);

/* Gives `status`, unless some of the report could not be written. */
exit_status output_close(exit_status status);

FILE *output(void);
bool output_is_terminal(void);

/* Makes `stdout` the real one again, for a program that is to replace this one. */
void output_hand_back(void);

void output_choose_json(void);
bool output_is_json(void);

/* Makes the output a series of answers, each printed when it is ready. Under --json each is an
 * object on one line. */
void output_choose_series(void);

/* Has remarks and objects say which line of a script they answer; 0 for none. */
void output_answer_line(size_t number);

/* Prints one line of the report, with control characters and invalid UTF-8 escaped. */
PRINTF_LIKE(1) void print_line(const char *format, ...);

/* The same for each line of the text. */
void print_indented(const char *indent, const char *lines);

/* Prints the whole report, and releases it. */
void print_json(json_t *report);

/* Prints "laneway: ..." on standard error, escaped in the same way. */
PRINTF_LIKE(1) void remark(const char *format, ...);

/* These remark on the failure and, under --json, make it the report. They give EXIT_TROUBLE. */
exit_status fail_with(const problem *why);
PRINTF_LIKE(2) exit_status fail(problem_kind kind, const char *format, ...);

#endif
