/* A plugin's classes and interfaces, for people and for programs. */
#ifndef CLI_REPORTS_CLASSES_H
#define CLI_REPORTS_CLASSES_H

#include "stress/catalogue/catalogue.h"

#include <jansson.h>

/* Prints nothing if there are none. */
void print_classes(const listed_plugin *plugin);

json_t *json_classes(const listed_plugin *plugin);

#endif
