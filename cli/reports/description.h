/* A plugin's procedures, for people and for programs. */
#ifndef CLI_REPORTS_DESCRIPTION_H
#define CLI_REPORTS_DESCRIPTION_H

#include "stress/catalogue/catalogue.h"

#include <jansson.h>

/* The table alone, and with a heading. */
void print_procedures(const listed_plugin *plugin);
void print_plugin(const listed_plugin *plugin);

json_t *json_plugin(const listed_plugin *plugin);

#endif
