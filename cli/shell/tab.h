/* What the Tab key does. */
#ifndef CLI_SHELL_TAB_H
#define CLI_SHELL_TAB_H

#include "cli/shell/shell.h"
#include <histedit.h>

/* Extends the word before the cursor as far as is certain, or else shows the choices. Gives one of
 * libedit's CC_ codes. */
unsigned char tab_complete(EditLine *line, FILE *screen, shell *self);

#endif
