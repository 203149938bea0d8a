/* Runs plugin code where it can do no harm.
 *
 *     command --- keeper --- worker --- the worker's own children
 *
 * The keeper runs no plugin code. It makes the scratch folder, and when the worker ends, runs out
 * of time or loses its command, however that died, it kills what is left and removes the folder. */
#ifndef STRESS_SANDBOX_SANDBOX_H
#define STRESS_SANDBOX_SANDBOX_H

#include "stress/calls/scope.h"

#include <stddef.h>
#include <sys/types.h>

/* In the command */

typedef struct sandbox_plan {
    bool unconfined; /* --no-sandbox: the scratch folder and the caps, but no walls */
    bool audible;    /* what the worker prints goes, escaped, to standard error; else it is lost */
    double seconds;  /* after which the worker is killed; 0 for no limit */
    const int *kept; /* the only descriptors that the worker inherits; none may be below 3 */
    size_t kept_count;
    /* Runs in the worker, and gives its exit status. It must call sandbox_enter before any plugin
     * code, or execute a program that does, with this environment. */
    int (*work)(void *data);
    void *data;
} sandbox_plan;

typedef struct sandbox {
    pid_t keeper;
    int news; /* for poll: readable once sandbox_wait would not block */
} sandbox;

typedef enum sandbox_fate {
    WORKER_EXITED,
    WORKER_CRASHED,
    WORKER_TIMED_OUT,
    WORKER_STOPPED
} sandbox_fate;

typedef struct sandbox_ending {
    sandbox_fate fate;
    int number; /* the exit status or the signal */
} sandbox_ending;

/* Gives false, and names --no-sandbox, if the kernel cannot confine a worker. From the first call
 * on, a signal that would end the command waits for all of its keepers to tidy up. */
bool sandbox_start(sandbox *box, const sandbox_plan *plan, problem *why);

/* Has the worker killed. sandbox_wait must still follow. */
void sandbox_stop(const sandbox *box);

/* Waits until the worker, its children and the scratch folder have gone. */
sandbox_ending sandbox_wait(sandbox *box);

/* For a signal's handler: stops every worker, waits for the keepers, and dies of the signal. */
void sandbox_tidy_up_and_die(int number);

/* In the worker */

typedef struct sandbox_limits {
    size_t memory; /* address space, beyond what is mapped on entry; 0 for SANDBOX_MEMORY */
    bool forks;    /* it will run plugin code only in children from sandbox_fork */
} sandbox_limits;

#define SANDBOX_MEMORY ((size_t)2 << 30)
#define SANDBOX_FILE_SIZE ((size_t)64 << 20)

/* Confines this process, which must have one thread, for good. What it may not do fails with EPERM
 * or EACCES. TMPDIR is the scratch folder, but the working directory is as it was. */
bool sandbox_enter(sandbox_limits limits, problem *why);

/* The working directory that this process had when it entered, or has if it never does. */
const char *sandbox_first_directory(void);

/* Makes the scratch folder the working directory. */
bool sandbox_move_to_scratch(problem *why);

/* Has `load` load plugins, by absolute paths, in the scratch folder, where their initialisers can
 * make files. If a library is not found from there, as with LD_LIBRARY_PATH=., it tries again from
 * the first working directory. Either way it ends in the scratch folder. */
bool sandbox_load(bool (*load)(void *data, problem *why), void *data, problem *why);

/* As scope_open, through sandbox_load; here the paths may be relative. */
bool sandbox_open_scope(scope *opened, words paths, const lw_load_options *options, problem *why);

/* The path from the first working directory, which the caller frees; NULL if memory is short. Links
 * stay, since a policy names a plugin by the stem that it is loaded under. So does a soname.
 * `options` may be NULL. */
char *sandbox_locate(const char *path, const lw_load_options *options);

/* Replaces each path in that way, for VMs that load from the scratch folder. The copies last until
 * exit. */
bool sandbox_locate_all(words paths, const lw_load_options *options, problem *why);

/* Removes everything from the scratch folder. */
void sandbox_clear_scratch(void);

/* As fork. The child can neither fork nor signal any other process, and gets SIGKILL after
 * `seconds`. */
pid_t sandbox_fork(double seconds);

/* Sets that limit later, in a child that was forked with 0 for none. */
bool sandbox_kill_after(double seconds);

#endif
