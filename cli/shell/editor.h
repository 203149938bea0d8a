/* Lines from a terminal, through libedit. */
#ifndef CLI_SHELL_EDITOR_H
#define CLI_SHELL_EDITOR_H

#include "cli/shell/shell.h"

void editor_open(shell *owner);

/* Prompts for a line, which the caller frees. Ctrl-C gives an empty one, and Ctrl-D gives NULL. */
char *editor_read(void);

#endif
