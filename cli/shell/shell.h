/* laneway shell.
 *
 *     shell --- a process for each VM     (machine.h, process.h, worker.h)
 *           \-- sandboxes that list files (finder.h)
 *
 * The shell's own process reads lines and runs no plugin code. */
#ifndef CLI_SHELL_SHELL_H
#define CLI_SHELL_SHELL_H

#include "cli/shell/machine.h"

enum { MOST_VMS = 256 };

typedef struct shell {
    finder index;
    strays unmatched;
    machine vms[MOST_VMS]; /* they never move, since a signal's handler reads them */
    size_t vm_count;
    machine *vm; /* the current one */
    size_t line; /* of the script; 0 if there is none */
    bool on_terminal;
    bool has_quit;
    exit_status status; /* the worst so far */
} shell;

/* calls.c */

/* Reports the failure as the answer to the current line. */
void shell_fail(shell *self, const problem *why);

/* Makes the calls, which are lines of the script from self->line on, each ending in a NUL. It
 * loads plugins as they are needed, and goes on after any failure. */
void shell_make_calls(shell *self, const char *text, size_t size);

/* commands.c */

/* No procedure's name starts with this. It may be left out where no procedure has the name. */
#define COMMAND_MARK ':'

typedef enum operand_kind {
    OPERAND_NONE,
    OPERAND_PLUGIN,
    OPERAND_LOADED,
    OPERAND_PLUGIN_OR_PROCEDURE,
    OPERAND_VM,
    OPERAND_RESET
} operand_kind;

typedef struct shell_command {
    const char *name; /* with its mark */
    const char *operands;
    const char *job;
    size_t fewest, most;
    operand_kind completion;
    bool (*run)(shell *self, words operands, problem *why);
} shell_command;

/* Ends with {0}. */
extern const shell_command shell_commands[];

/* By its name or, after the mark, a beginning that only it has, in any letter case; else NULL. */
const shell_command *shell_find_command(const char *name);

void shell_run_command(shell *self, const char *line);

/* Makes the VM of that name the current one, and creates it if need be. */
bool shell_switch(shell *self, const char *name, problem *why);

/* plugins.c: the commands that deal with plugins */

bool run_load(shell *self, words operands, problem *why);
bool run_unload(shell *self, words operands, problem *why);
bool run_reload(shell *self, words operands, problem *why);
bool run_list(shell *self, words operands, problem *why);
bool run_describe(shell *self, words operands, problem *why);

#endif
