/* Runs a user's calls in many VMs at once, and judges the results.
 *
 * The plugin runs only in child processes, so it can crash, hang or exit without taking the report
 * with it. A trial, in one child, first surveys the calls one at a time, to learn which always give
 * the same outcome, and then has all the VMs make them at once. If anything is amiss, a control
 * trial, in a fresh child, has the VMs take the same steps in turn. Only what the control does not
 * show too is blamed on concurrency. */
#ifndef STRESS_DRIVER_STRESS_H
#define STRESS_DRIVER_STRESS_H

#include "stress/calls/script.h"
#include "stress/driver/statistics.h"

#include <laneway/limits.h>
#include <laneway/plugin.h>

#include <stdint.h>

typedef enum stress_phase {
    PHASE_LOADING,
    PHASE_SURVEY,
    PHASE_RUNNING,
    PHASE_CLOSING,
    PHASE_DONE
} stress_phase;

typedef enum disturbance {
    DISTURB_CHURN,      /* destroy a VM, and make and load another */
    DISTURB_MOVE,       /* swap VMs with other threads */
    DISTURB_FAIL_LOADS, /* load the plugins and a bad file, as one transaction */
    DISTURB_NEST,       /* make the call from inside host procedures and methods */
    DISTURBANCES
} disturbance;

typedef struct stress_progress {
    bool control; /* it is the control trial that is running */
    stress_phase phase;
    double seconds; /* since PHASE_RUNNING began */
    uint64_t calls;
    uint64_t differences;
} stress_progress;

typedef enum confinement {
    CONFINED_NOT,     /* for calls that the user wrote */
    CONFINED_LOOSELY, /* --no-sandbox */
    CONFINED_FULLY
} confinement;

typedef struct stress_plan {
    words paths;
    lw_load_options options;
    script script;
    struct {
        size_t *lines;
        size_t count;
    } calls; /* the script's lines that are to be repeated: one or more */
    confinement confinement;
    size_t vms;
    double seconds;
    bool disturb[DISTURBANCES];
    bool counts; /* keeps the library's statistics */
    /* Runs once, in a child process, when the first VM has loaded the plugins. */
    void (*loaded)(lw_vm *vm, const char *policy);
    /* Runs many times a second. Gives false to end the run early. */
    bool (*watch)(const stress_progress *progress);
} stress_plan;

typedef enum finding {
    FOUND_SAME,        /* compared, and always as in the serial run */
    FOUND_WRONG,       /* differed only when the VMs ran at once */
    FOUND_UNCONFIRMED, /* differed, but the control trial did not finish */
    FOUND_UNTESTED,    /* never completed while the VMs ran at once */
    /* Not compared, because the outcome changed with one call at a time: */
    FOUND_VARIES_REPEATED,
    FOUND_VARIES_WITH_ORDER,
    FOUND_VARIES_WITH_VM,
    FOUND_VARIES_LATER
} finding;

enum {
    EXCERPT_SIZE = 160,
    POLICY_SIZE = sizeof "lane:" + LW_MAX_LANE_NAME,
    LANES = 1 + LW_MAX_LANES
};

/* An outcome is a call's result or signal, and the arguments that it changed. Long ones are cut;
 * `expected` and `actual` keep the place where they part. */
typedef struct outcome_texts {
    char serial[EXCERPT_SIZE];
    char expected[EXCERPT_SIZE];
    char actual[EXCERPT_SIZE];
} outcome_texts;

typedef struct call_report {
    finding found;
    bool bound;      /* a VM had the procedure, so `policy` is known */
    bool signalled;  /* in the serial run */
    bool lonely;     /* it has arguments, and no call gives its procedure different ones */
    bool implicated; /* it was running, or may have been, when the trial ended badly */
    bool on_lane;
    char policy[POLICY_SIZE];
    uint64_t made;
    uint64_t differences;
    unsigned most_at_once; /* in its procedure */
    outcome_texts texts;
} call_report;

typedef struct lane_report {
    char policy[POLICY_SIZE]; /* that puts a procedure on it */
    uint64_t entries;
    uint64_t overlaps; /* entries that found another thread on it */
} lane_report;

typedef enum ending_kind {
    ENDED_WELL,
    ENDED_CUT_SHORT, /* slow calls were abandoned, so as to stop on time */
    ENDED_CRASH,
    ENDED_EXIT,
    ENDED_HANG,
    ENDED_FAULT /* a load, a rollback or a call failed in the library */
} ending_kind;

typedef struct ending {
    ending_kind kind;
    int number;         /* the signal or the exit status */
    stress_phase phase; /* that the trial had reached */
} ending;

typedef enum blame {
    BLAME_UNKNOWN,     /* the control trial did not finish */
    BLAME_CONCURRENCY, /* it did not happen with one call at a time */
    BLAME_SERIAL       /* it did */
} blame;

typedef enum stress_verdict { STRESS_PASSED, STRESS_FAILED, STRESS_INCONCLUSIVE } stress_verdict;

typedef struct stress_report {
    stress_verdict verdict;
    bool interrupted;
    ending ended;
    blame cause;       /* of a crash, an exit or a hang */
    problem fault;     /* for ENDED_FAULT */
    size_t setup_line; /* that was running when the trial ended badly; or NO_LINE */
    double seconds;
    uint64_t made;
    lane_report lanes[LANES]; /* the process-wide one, then those that the calls name */
    size_t lane_count;
    lane_report all_lanes;
    uint64_t disturbances[DISTURBANCES];
    statistics counted; /* while the VMs ran at once; empty unless they all finished */
    call_report *calls; /* one for each in the plan; the caller frees it, whatever the outcome */
} stress_report;

/* Makes the plan's calls all of its script's, apart from set-up lines. The caller frees them. */
bool stress_select_calls(stress_plan *plan, problem *why);

static inline const script_line *stress_line(const stress_plan *plan, size_t index)
{
    return &plan->script.lines[plan->calls.lines[index]];
}

/* Gives false if the run could not start. It forks, so the process must have only one thread. */
bool stress_run(const stress_plan *plan, stress_report *report, problem *why);

static inline bool ended_by_plugin(ending end)
{
    return end.kind == ENDED_CRASH || end.kind == ENDED_EXIT || end.kind == ENDED_HANG;
}

#endif
