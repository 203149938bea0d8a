/* The words that could come next on a line. */
#ifndef CLI_SHELL_COMPLETION_H
#define CLI_SHELL_COMPLETION_H

#include "cli/shell/shell.h"

/* Those that can follow `earlier` and start with `start` in any letter case, sorted and printable.
 * A folder ends in a slash. The caller frees each, and the array. */
words completions(shell *self, words earlier, const char *start);

#endif
