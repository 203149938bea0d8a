/* libedit's functions, from a module that only a shell on a terminal loads.
 *
 * Linked into the command, libedit and the libraries under it would put names such as `history`,
 * `PC` and `MD5Init` in the global scope, where they would replace a plugin's own. */
#ifndef CLI_SHELL_LIBEDIT_H
#define CLI_SHELL_LIBEDIT_H

#include "stress/calls/problem.h"

#include <histedit.h>

typedef struct libedit_table {
    __typeof__(el_init) *el_init;
    __typeof__(el_set) *el_set;
    __typeof__(el_gets) *el_gets;
    __typeof__(el_source) *el_source;
    __typeof__(el_resize) *el_resize;
    __typeof__(el_line) *el_line;
    __typeof__(el_insertstr) *el_insertstr;
    __typeof__(el_deletestr) *el_deletestr;
    __typeof__(history_init) *history_init;
    __typeof__(history_end) *history_end;
    __typeof__(history) *history;
} libedit_table;

/* Set by libedit_load. */
extern const libedit_table *libedit;

bool libedit_load(problem *why);

#endif
