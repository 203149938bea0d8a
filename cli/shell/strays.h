/* The targets in --policy and LANEWAY_POLICY that no plugin has matched yet, in any VM. Plugins
 * come one at a time, so only at the end is such a target known to be a mistake. */
#ifndef CLI_SHELL_STRAYS_H
#define CLI_SHELL_STRAYS_H

#include "stress/catalogue/catalogue.h"

#include <stdio.h>

typedef struct strays {
    stray_target *targets;
    size_t count;
    bool is_tried; /* against at least one plugin */
} strays;

/* Starts with every target. False if either list is invalid. */
bool strays_open(strays *left, const char *policy, problem *why);

/* In a VM's process: writes the targets that match nothing there, each ending in a NUL. */
void strays_write(lw_vm *vm, const char *policy, FILE *out);

/* Drops the targets that are not among those. */
void strays_narrow(strays *left, const char *written, size_t size);

/* Remarks on those that remain. */
void strays_close(strays *left);

#endif
