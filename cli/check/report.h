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

/* Adds the value for LANEWAY_POLICY, and the line that sets it. */
json_t *with_overrides(json_t *object, const check_report *report);

/* The findings and advice as the readable report has them, without colour. The caller frees it. */
char *describe_procedure(check_outcome checked, const check_procedure *procedure);

/* What is enough for the plugin, as a sentence, which the caller frees; NULL if it needs nothing.
 */
char *describe_remedy(const check_plugin *plugin);

/* Each is one line for a shell, which the caller frees. The first is NULL for NULL. */
char *policy_line(const char *overrides);
char *replay_command(const check_plan *plan, const check_witness *witness);

#endif
