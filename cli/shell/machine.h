/* A VM as the shell sees it: a process, started when it is first needed, and the files that are
 * loaded there. When the process is lost, the VM is empty again. */
#ifndef CLI_SHELL_MACHINE_H
#define CLI_SHELL_MACHINE_H

#include "cli/shell/finder.h"
#include "cli/shell/process.h"
#include "cli/shell/strays.h"

typedef struct loaded {
    offer *source;
    const listed_plugin *listing; /* of the code that was loaded; NULL if there is none */
    char *mapped;                 /* the file's own path, without links */
    struct stat file;             /* as it was then */
    bool known_to_be_old;
} loaded;

typedef struct machine {
    char *name;
    finder *index; /* these two are the shell's */
    strays *unmatched;
    process child;
    loaded *plugins; /* in order of loading */
    size_t count;
} machine;

/* Has the VM carry out the order, and leaves the reply in vm->child. A problem of the kind
 * PROBLEM_PLUGIN says that the VM was lost `during` it, as in "while loading X". */
bool machine_ask(machine *vm, order given, const char *text, const char *during, problem *why);

/* The same in two steps, for a caller that can say only afterwards what was running. The second
 * rewords the first's problem, and gives false. */
bool machine_send(machine *vm, order given, const char *text, problem *why);
bool machine_tell_of_loss(const machine *vm, const char *during, problem *why);

bool machine_load(machine *vm, offer *file, problem *why);
bool machine_unload(machine *vm, const loaded *plugin, problem *why);

/* NULL if that file is not loaded. */
loaded *machine_find(const machine *vm, const offer *file);

/* Whether the plugin's path now leads to other code. */
bool is_rebuilt(const loaded *plugin);

/* Code that is overwritten while it is mapped cannot safely run again, not even to unload. So that
 * costs the VM, and this gives false. */
bool machine_check_files(machine *vm, problem *why);

/* Remarks, once for each, on plugins that have been rebuilt. */
void machine_remark_on_old_code(machine *vm);

/* Empties the VM in an orderly way. It is empty after a failure too. */
bool machine_close(machine *vm, problem *why);

#endif
