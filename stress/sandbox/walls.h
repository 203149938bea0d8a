/* The kernel's two means of confinement. Landlock decides which files and processes a worker can
 * reach; seccomp leaves it only the system calls that Landlock, or their nature, makes harmless.
 * Functions that give an int give 0 or an errno value. */
#ifndef STRESS_SANDBOX_WALLS_H
#define STRESS_SANDBOX_WALLS_H

#include "stress/calls/problem.h"

/* The versions of Landlock from which it governs these. Before them, seccomp is stricter. */
enum { LANDLOCK_MOVES = 2, LANDLOCK_TRUNCATION = 3, LANDLOCK_SIGNALS = 6 };

bool walls_available(problem *why);

/* Below 1 if there is no Landlock. */
int landlock_version(void);

/* Leaves the scratch folder to write in, and all but devices to read. */
int landlock_confine(const char *scratch);

/* Puts the processes that shared this one's confinement out of reach of its signals. */
int landlock_part_from_parent(void);

int syscalls_confine(bool forks);
int syscalls_forbid_forking(void);

#endif
