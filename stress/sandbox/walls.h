/* The kernel's two means of confinement. Landlock decides which files and processes a worker can
 * reach; seccomp leaves it only the system calls that Landlock, or their nature, makes harmless.
 * Functions that give an int give 0 or an errno value. */
#ifndef STRESS_SANDBOX_WALLS_H
#define STRESS_SANDBOX_WALLS_H

#include "stress/text/problem.h"

/* The versions of Landlock from which it governs these. Seccomp makes up for older ones. */
enum { LANDLOCK_MOVES = 2, LANDLOCK_TRUNCATION = 3, LANDLOCK_SIGNALS = 6 };

bool walls_available(problem *why);

/* Below 1 if there is no Landlock. */
int landlock_version(void);

/* Leaves the scratch folder to write in, and all but devices to read. */
int landlock_confine(const char *scratch);

int syscalls_confine(bool forks);

/* Takes from a child what only its parent needed: forking, and signalling other processes. */
int syscalls_confine_child(void);

#endif
