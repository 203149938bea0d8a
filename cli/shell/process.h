/* A VM's process, from the outside. Whatever it does, the shell stays able to end it. */
#ifndef CLI_SHELL_PROCESS_H
#define CLI_SHELL_PROCESS_H

#include "cli/shell/orders.h"
#include "stress/text/problem.h"

#include <sys/types.h>

/* Starts as {0}. */
typedef struct process {
    pid_t id; /* 0 while there is none */
    int socket;
    progress_mark *shared;
    progress_mark mark; /* as the latest order left it */
    reply head;         /* the latest reply */
    char *text;         /* what followed that, and a NUL */
} process;

/* `policy` is as in lw_load_options. */
bool process_start(process *child, const char *policy, problem *why);

/* Sends the order and waits for the reply. If the process ends first, or Ctrl-C ends it, this gives
 * false, and `why` says how: "crashed (Aborted)". */
bool process_ask(process *child, order given, const char *text, problem *why);

/* Has it destroy its VM and exit. Fails in the same way if it ends otherwise. */
bool process_close(process *child, problem *why);

/* Ends it without running any more plugin code. */
void process_kill(process *child);

#endif
