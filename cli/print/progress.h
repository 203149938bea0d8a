/* A long run's line of progress, on standard error if that is a terminal. */
#ifndef CLI_PRINT_PROGRESS_H
#define CLI_PRINT_PROGRESS_H

#include "stress/text/problem.h"

/* From here on, Ctrl-C asks the run to stop, and another a few seconds later ends the command. */
void progress_begin(void);

bool progress_interrupted(void);

PRINTF_LIKE(1) void progress_show(const char *format, ...);

/* Clears the line. */
void progress_end(void);

#endif
