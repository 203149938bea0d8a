/* Tests the thread-safety claims of shipped plugins. docs/checking.md says how.
 *
 * No plugin code runs in the calling process. All the text in a report may hold a plugin's bytes
 * as they are, and no pointer in it is NULL unless its comment says so. */
#ifndef STRESS_CHECK_CHECK_H
#define STRESS_CHECK_CHECK_H

#include "stress/calls/declarations.h"
#include "stress/calls/script.h"
#include "stress/catalogue/catalogue.h"

#include <laneway/plugin.h>

#include <stdint.h>

typedef struct check_plan {
    words paths;
    lw_load_options options;
    declarations declared; /* where those in `options` came from, for a replay's command */
    words only;            /* globs; if there are any, a procedure's name must match one */
    script calls;          /* the user's own */
    words accepted;        /* globs, for a finding's name or its object */
    uint64_t seed;
    unsigned jobs;   /* 0 counts as 1 */
    unsigned shard;  /* from 0; takes every procedure whose index modulo `shards` is this */
    unsigned shards; /* 0 counts as 1 */
    bool signals;    /* also interrupt each call with another, on its own thread */
    bool without_sandbox;
    bool without_recorder; /* use real threads and the import scan, even where it could run */
    /* May be NULL. Runs after each piece of work, on any thread but on one at a time. Gives false
     * to end the run early, which leaves the remaining procedures inconclusive. */
    bool (*watch)(size_t done, size_t total, const char *procedure);
} check_plan;

#define CHECK_VERDICTS(X)                                                                          \
    X(CLEAN, "clean")                                                                              \
    X(INCONCLUSIVE, "inconclusive")                                                                \
    X(HUNG, "hung")                                                                                \
    X(CRASHED, "crashed")                                                                          \
    X(UNSAFE, "unsafe")

#define CHECK_KINDS(X)                                                                             \
    X(RACE, "race", "Two VMs use the same memory with nothing to order them")                      \
    X(LIBC_STATE, "libc-state", "Two VMs share state that is hidden in the C library")             \
    X(PROCESS_STATE, "process-state", "A call changes something that the whole process shares")    \
    X(ATOMICITY, "atomicity", "Each step is synchronised, but another VM can get between them")    \
    X(DEADLOCK, "deadlock", "Two calls can wait for each other for ever")                          \
    X(SESSION_LEAK, "session-leak", "One VM's calls change what another VM's session gives")       \
    X(CURRENT_SESSION, "current-session", "The current session is not thread-local")               \
    X(COOKIE, "cookie", "Leaving a nested session does not restore the outer one")                 \
    X(THREAD_AFFINITY, "thread-affinity", "A session's results depend on the OS thread")           \
    X(MEMORY_LEFT, "memory-left", "Destroying a session leaves its memory behind")                 \
    X(HOOK_RACE, "hook-race", "A session factory or destroy hook races with another VM's calls")   \
    X(KEPT_HANDLE, "kept-handle", "A value handle is used after the call that lent it")            \
    X(REENTRY, "reentry", "A nested call on the same thread spoils the outer one")                 \
    X(SIGNAL, "signal", "A call does not survive being interrupted by another")                    \
    X(WRONG_RESULT, "wrong-result", "Calls on real threads gave what no serial run did")           \
    X(IMPORT, "import", "The plugin imports a function that is not thread-safe")                   \
    X(TSAN, "tsan", "ThreadSanitizer reported it")                                                 \
    X(CRASH, "crash", "A call ended the process, with one VM")                                     \
    X(HANG, "hang", "A call did not return, with one VM")

#define CHECK_VERDICT_(name, word) VERDICT_##name,
#define CHECK_KIND_(name, word, meaning) KIND_##name,
/* A later verdict outranks an earlier one. */
typedef enum check_verdict { CHECK_VERDICTS(CHECK_VERDICT_) } check_verdict;
typedef enum check_kind { CHECK_KINDS(CHECK_KIND_) CHECK_KIND_COUNT } check_kind;
#undef CHECK_VERDICT_
#undef CHECK_KIND_

typedef struct check_location {
    const char *text;     /* "file:line", or "module+0xOFFSET" */
    const char *file;     /* as the debugging information has it; NULL if there is none */
    unsigned line;        /* 0 without a file */
    const char *function; /* NULL if unknown */
    const char *action;   /* such as "writes" or "calls strtok" */
} check_location;

/* One row of a two-column timeline. */
typedef struct check_moment {
    unsigned column; /* 0 for the first VM, 1 for the second */
    const char *text;
} check_moment;

typedef struct check_witness {
    check_moment *timeline;
    size_t moment_count;
    const char *expected; /* what the spoilt call gives when nothing gets in its way */
    const char *actual;
    const char *replay; /* one word of [A-Za-z0-9_.-], for check_replay */
} check_witness;

typedef struct check_finding {
    check_kind kind;
    bool certain;        /* else it is a doubt, which makes its procedure only inconclusive */
    bool accepted;       /* by the plan; it then has no bearing on the verdict */
    const char *name;    /* "KIND:OBJECT", to accept it by */
    const char *object;  /* the variable or function; for a crash or a hang, the call */
    const char *summary; /* one sentence */
    const char *partner; /* the procedure or hook on the other side; NULL if it is the same */
    check_location locations[2];
    size_t location_count;
    check_witness *witness; /* NULL if none was found */
} check_finding;

typedef struct check_procedure {
    const char *name;
    lw_declaration declared;
    lw_policy policy;
    const char *policy_name;
    bool overridden;
    bool claims; /* it is declared safe, or an override takes it off the process-wide lane */
    check_verdict verdict;
    check_finding *findings;
    size_t finding_count;
    const char *advice; /* why it is inconclusive and how to help, or what was skipped; or NULL */
    bool proposed;      /* it claims nothing, and looks fit to be marked reentrant */
    /* What was exercised: */
    size_t calls;     /* with different arguments */
    size_t refusals;  /* those of them that raised a signal */
    size_t partners;  /* other procedures that it was run against */
    size_t schedules; /* with a forced switch */
} check_procedure;

/* The loosest override that is enough for a plugin. */
typedef struct check_remedy {
    const char *policy; /* NULL if none is enough */
    const char *reason; /* NULL if none is needed */
} check_remedy;

typedef struct check_plugin {
    const char *path;            /* as in the plan */
    check_procedure *procedures; /* those that `only` and the shard select */
    size_t procedure_count;
    const char *proposal; /* C that marks the proposed procedures, or for a C library a line for a
                             shell; or NULL */
    check_remedy remedy;
} check_plugin;

typedef enum check_engine {
    ENGINE_RECORDER,
    ENGINE_THREADS, /* real threads and the import scan */
    ENGINE_TSAN     /* real threads under ThreadSanitizer */
} check_engine;

typedef struct check_report {
    check_plugin *plugins; /* one for each path */
    size_t plugin_count;
    check_engine engine;
    const char *engine_note; /* why it is not the recorder; else NULL */
    /* For LANEWAY_POLICY: the remedies, and the overrides in force for other plugins. NULL if there
     * is no remedy. */
    const char *overrides;
    stray_target *strays;
    size_t stray_count;
    bool interrupted;
    int status;          /* for the command to exit with: 0, 1 or 3 */
    struct pool *memory; /* holds all of the above */
} check_report;

/* Gives false if the check could not be made: a plugin did not load, a call of the user's is wrong,
 * `only` matches nothing, or the system refused. Either way, check_release frees the report. */
bool check_run(const check_plan *plan, check_report *report, problem *why);

void check_release(check_report *report);

/* Runs a witness again, given the plan's paths. The report has only the witness's procedure, with
 * one finding and the status 1 if the wrong result came again. */
bool check_replay(const check_plan *plan, const char *replay, check_report *report, problem *why);

/* Replaces this process with one that makes the witness's calls, with no fork and no sandbox, so
 * that a debugger can follow them, and prints their outcomes. Returns only if that fails. */
bool check_replay_in_process(const check_plan *plan, const char *replay, problem *why);

const char *check_verdict_name(check_verdict verdict);
const char *check_kind_name(check_kind kind);
const char *check_kind_meaning(check_kind kind);

#endif
