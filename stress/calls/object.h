/* Objects for plugins to call back. One is written as the descriptors of its methods, with
 * semicolons between them: rxsig1|visit|.int|item=.string */
#ifndef STRESS_CALLS_OBJECT_H
#define STRESS_CALLS_OBJECT_H

#include "stress/calls/scope.h"

#define DESCRIPTOR_TAG "rxsig1|"

bool is_object(lw_type type, const char *text);

/* Gives the value a class, and the VM its methods. Each runs the scope's on_callback, and
 * returns 1.
 */
bool object_parse(lw_value *value, const scope *where, const char *text, problem *why);

#endif
