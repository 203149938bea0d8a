/* The library's statistics, for people and for programs. */
#ifndef CLI_REPORTS_STATISTICS_H
#define CLI_REPORTS_STATISTICS_H

#include "stress/driver/statistics.h"

#include <jansson.h>

void print_statistics(const statistics *taken);
json_t *json_statistics(const statistics *taken);

#endif
