/* One run of a schedule in a fresh process: the memory that the command and the runner share.
 *
 * The command fills in the score and sends a byte; the runner forks, and answers with a byte when
 * the child has gone. A plugin can scribble on all of this, so the command bounds what it reads. */
#ifndef STRESS_CHECK_TRIAL_H
#define STRESS_CHECK_TRIAL_H

#include "stress/check/trace.h"
#include "stress/text/problem.h"

enum {
    MOST_STEPS = 512,
    MOST_EVENTS = 1 << 17,
    MOST_MODULES = 256,
    MOST_IMPORTS = 4096,
    MOST_FILES = 64,
    SCRIPT_SIZE = 1 << 20,
    PATH_SIZE = 1024,
    NAME_SIZE = 64,
    OUTCOME_SIZE = 160,
    RETURNED_BYTES = 24,
    VMS = 2
};

typedef enum action { ACTION_LOAD, ACTION_CALL, ACTION_DESTROY } action;

/* When the next step runs. */
typedef enum overlay {
    NEXT_AFTER,
    NEXT_AT_POINT,    /* on its own thread, while this one waits at `point` */
    NEXT_INTERRUPTS,  /* on this thread, at `point` */
    NEXT_IN_CALLBACK, /* on this thread, when the call first calls back */
    NEXT_IN_SESSION,  /* on this thread, once the call's session has been entered */
    NEXT_AT_ONCE,     /* on its own thread, freely; both over and over. With a point: apart */
} overlay;

typedef struct step {
    uint8_t action;
    uint8_t vm;
    uint8_t thread;
    uint8_t next;
    uint16_t line;
    uint16_t patience; /* in milliseconds of processor time */
    bool keen;         /* the recorder is slow to tire of writes */
    uint32_t point;    /* from 1, among this step's events that have MARK_POINT */
} step;

typedef struct outcome {
    bool begun;
    bool finished;
    bool refused;     /* it raised a signal */
    int error;        /* the errno with which a C function failed; else 0 */
    bool called_back; /* through an object among its arguments */
    bool wavered;     /* with NEXT_AT_ONCE: it did not always come out as it had alone */
    uint64_t digest;
    place returned;   /* a pointer that a C function gave, if it is to watched memory; else 0 */
    uint64_t content; /* a digest of the first RETURNED_BYTES there */
    char text[OUTCOME_SIZE];
} outcome;

typedef enum module_role {
    MODULE_HOST,
    MODULE_RUNTIME, /* the C and C++ libraries, whose races with themselves are harmless */
    MODULE_DEPENDENCY,
    MODULE_PLUGIN
} module_role;

/* What stood in the way of recording or of repeating a trial. */
enum {
    SNAG_DEADLOCK = 1,
    SNAG_UNFOLLOWED = 2,     /* a thread or an instruction that the recorder cannot follow */
    SNAG_DENIED = 4,         /* it asked for what the sandbox forbids */
    SNAG_CHANCE = 8,         /* it used real randomness, or saw the clock move */
    SNAG_PROBLEM = 16,       /* see `why` */
    SNAG_NO_FILE = 64,       /* it has failed to find files of many names */
    SNAG_FILE = 128,         /* it has opened one */
    SNAG_KEPT_ON_LANE = 256, /* in a trial of one load: `why` has the library's reason */
    SNAG_OUTRUN = 32         /* a step went on after the recorder had tired of it */
};

typedef struct trial {
    /* The score */
    bool recorded;
    bool brief;       /* leave out the later calls once it has been costly */
    bool has_methods; /* so a call may reach a procedure that the score does not name */
    uint32_t step_count;
    /* Performed in the command's own process, it exits with 1 if this step has this outcome. */
    uint16_t victim;
    uint64_t wrong_digest;
    step steps[MOST_STEPS];
    /* What came of it */
    int status; /* the child's, as from wait */
    uint32_t snags;
    uint32_t event_count;
    uint32_t file_count;
    outcome outcomes[MOST_STEPS];
    problem why;
    char scratch[PATH_SIZE]; /* empty if there is no such folder */
    struct {
        uint8_t role;
        char path[PATH_SIZE];
    } modules[MOST_MODULES];
    struct {
        place address;
        char name[NAME_SIZE];
    } files[MOST_FILES];
    char imports[MOST_IMPORTS][NAME_SIZE];
    char policy[SCRIPT_SIZE]; /* as in lw_load_options */
    char script[SCRIPT_SIZE]; /* the score's lines, each with its NUL, and then an empty one */
    event events[MOST_EVENTS];
} trial;

/* The runner's first byte. With either of the last two, `why` has the reason. */
enum { RUNNER_RECORDS = 'r', RUNNER_CANNOT_RECORD = 'n', RUNNER_FAILED = 'f' };

#endif
