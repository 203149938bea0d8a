/* The lines that were typed, kept between runs in the XDG state folder. */
#ifndef CLI_SHELL_HISTORY_H
#define CLI_SHELL_HISTORY_H

#include <histedit.h>

/* Those of earlier runs. The caller gives them to history_end. */
History *history_recall(void);

/* Adds the line to `lines` and to the file, where other shells may be adding theirs. */
void history_remember(History *lines, const char *line);

#endif
