/* On x86-64 an atomic load or store is a plain move, and `__atomic_load_n` of a plain variable
 * leaves no mark in the debugging information. Where the sources are at hand, they can rule it out.
 */
#ifndef STRESS_CHECK_SOURCES_H
#define STRESS_CHECK_SOURCES_H

#include <stdbool.h>

bool is_system_file(const char *path);

/* Whether all of a compilation unit's own files can be read, and none could hold an atomic
 * operation. `files` ends with NULL, and is relative to `folder`, which may be NULL. */
bool sources_are_plain(const char *folder, const char *const *files);

#endif
