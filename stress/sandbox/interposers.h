/* Functions that take the place of others' inside the walls. They count only in a program itself,
 * so one that loads the sandbox as part of a module needs them too. */
#ifndef STRESS_SANDBOX_INTERPOSERS_H
#define STRESS_SANDBOX_INTERPOSERS_H

#include <stdbool.h>

__attribute__((visibility("default"))) extern bool sandbox_is_walled;

#endif
