/* The command's end of one runner. */
#ifndef STRESS_CHECK_RIG_H
#define STRESS_CHECK_RIG_H

#include "stress/check/score.h"
#include "stress/sandbox/sandbox.h"

typedef struct rig_plan {
    words paths;
    const char *declarations; /* as in lw_load_options */
    bool unconfined;
    bool has_methods;    /* as in a trial */
    bool plain;          /* use the runner that has no recorder */
    const char *preload; /* a sanitizer's runtime, or NULL */
} rig_plan;

typedef struct rig {
    const rig_plan *plan;
    const char *policy; /* for the next trial's loads */
    trial *shared;
    int memory, line, log; /* the log is the plain runner's standard error */
    sandbox box;
    bool started;
    bool records; /* else shared->why has the reason, until the first trial */
    bool broken;  /* from then on, no step of a trial begins */
    problem why;
} rig;

typedef enum ending_of_trial { TRIAL_COMPLETE, TRIAL_CRASHED, TRIAL_HUNG, TRIAL_DEADLOCKED } fate;

/* A copy of what came of a trial, with everything in it within bounds. */
typedef struct take {
    const score *of;
    outcome *outcomes;
    trace events;
    unsigned snags;
    fate ending;
    size_t last;        /* the last step that began and did not finish; else NO_STEP */
    const char *demise; /* how it ended, in words, unless it is complete */
    const char *log;
} take;

/* Whether or not it succeeds, rig_close releases what it made. */
bool rig_open(rig *opened, const rig_plan *plan, problem *why);

/* Waits for an opened runner to be ready. */
bool rig_greet(rig *opened, problem *why);
void rig_close(rig *opened);

take rig_run(rig *on, const score *what, bool brief, pool **memory);

/* Becomes a runner that performs the score once. Returns only if that fails. */
bool rig_become(const rig_plan *plan, const char *policy, const score *what, size_t victim,
                uint64_t wrong_digest, problem *why);

#endif
