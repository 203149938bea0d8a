/* What came of a call, for people and for programs. */
#ifndef CLI_REPORTS_OUTCOME_H
#define CLI_REPORTS_OUTCOME_H

#include "cli/command.h"
#include "stress/calls/call.h"

#include <jansson.h>

/* Prints the result or the signal, and the exposed arguments that changed, after whatever the
 * plugin has printed. `status` is call_make's. */
exit_status report_outcome(const call *made, const lw_vm *vm, lw_status status);

/* Adds the value to the object, under `key`, with its "type" and its "literal". */
json_t *with_value(json_t *object, const char *key, lw_value *value, lw_type type);

#endif
