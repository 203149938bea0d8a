/* What a child that runs plugin code must not keep from the command. */
#ifndef STRESS_SANDBOX_INHERITANCE_H
#define STRESS_SANDBOX_INHERITANCE_H

#include <stddef.h>

/* The signals that the command catches, to tidy up before it dies, and a child does not. 0 ends
 * them. */
extern const int FATAL_SIGNALS[];

/* Closes every descriptor from 3 up, apart from the list's and two more, which may be -1. */
void close_all_but(const int *list, size_t count, int first, int second);

#endif
