/* A check's report in each of its forms. */
#ifndef CLI_CHECK_REPORT_H
#define CLI_CHECK_REPORT_H

#include "stress/check/check.h"

#include <jansson.h>
#include <stdio.h>

typedef struct check_outcome {
    const check_plan *plan;
    const check_report *report;
} check_outcome;

void print_check_report(check_outcome checked);
json_t *check_as_json(check_outcome checked);
json_t *check_as_sarif(check_outcome checked);
void write_check_junit(FILE *out, check_outcome checked);

/* The findings and advice as the readable report has them, without colour. The caller frees it. */
char *describe_procedure(check_outcome checked, const check_procedure *procedure);

/* One line for a shell, which the caller frees. */
char *replay_command(const check_plan *plan, const check_witness *witness);

#endif
