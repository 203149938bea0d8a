/* Talking to a shell that is running. */
#ifndef TESTS_SHELL_DIALOGUE_H
#define TESTS_SHELL_DIALOGUE_H

#include "tests/command/run.h"

#include <sys/types.h>

/* Makes the folder "plugins", with the first edition and the echo plugin in it, and keeps the shell
 * from the user's own files and providers. */
void furnish(void);

/* Sets the variable to the absolute path of a name in the working directory. */
void set_to_path(const char *variable, const char *name);

/* These start `laneway shell -P plugins`, with both of its output streams as one. */
pid_t start_on_pipes(void);
pid_t start_on_terminal(void);

void say(const char *text);

/* Reads until the text has come, and gives all that was read, which lasts until the next time. */
const char *hear(const char *text);

/* Waits for the shell to end, and gives its wait status. */
int finish(void);

#endif
