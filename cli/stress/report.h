#ifndef CLI_STRESS_REPORT_H
#define CLI_STRESS_REPORT_H

#include "cli/command.h"
#include "stress/driver/improvise.h"

#include <jansson.h>

/* Prints the report, for people or as JSON, and gives the exit status that it calls for. `made` is
 * NULL if the calls were the user's. */
exit_status print_stress_report(const stress_plan *plan, const improvisation *made,
                                const stress_report *report);

json_t *stress_as_json(const stress_plan *plan, const improvisation *made,
                       const stress_report *report);

#endif
