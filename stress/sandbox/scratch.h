/* The one folder that a worker may write in. */
#ifndef STRESS_SANDBOX_SCRATCH_H
#define STRESS_SANDBOX_SCRATCH_H

#include <limits.h>
#include <stdbool.h>

/* Where scratch folders are made: TMPDIR, or /tmp. */
const char *scratch_parent(void);

/* Makes a private folder and gives its absolute path. On failure, sets errno and leaves "". */
bool scratch_create(char path[static PATH_MAX]);

/* Removes all that is in the folder, however deep and whatever its modes. Follows no link. */
void scratch_clear(const char *path);

#endif
