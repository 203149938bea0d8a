/* A VM's process, from the inside: the only part of the shell that runs plugin code. */
#ifndef CLI_SHELL_WORKER_H
#define CLI_SHELL_WORKER_H

#include "cli/shell/orders.h"

/* Carries out the orders that come on the socket. `policy` is as in lw_load_options. */
_Noreturn void worker_serve(int socket, progress_mark *mark, const char *policy);

#endif
