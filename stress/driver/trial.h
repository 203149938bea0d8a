/* One process's worth of VMs, threads and calls. */
#ifndef STRESS_DRIVER_TRIAL_H
#define STRESS_DRIVER_TRIAL_H

#include "stress/driver/board.h"

#include <pthread.h>
#include <semaphore.h>

/* What a control trial must repeat. */
typedef struct replay {
    const board *first; /* the trial in which something was amiss */
    bool whole;         /* it ended badly, so all of its steps count */
    double seconds;     /* the least that the control must last */
    double limit;       /* when it gives up */
} replay;

typedef struct trial {
    const stress_plan *plan;
    const bool *needed;   /* for each line of the script, whether it is a set-up line to make */
    const replay *repeat; /* NULL unless this is a control trial */
    board *shared;

    struct worker *workers;
    size_t started;
    char **serial_outcomes; /* in full */
    sem_t task_done;
    pthread_barrier_t start_line;
    _Atomic(struct station *) spare; /* the VM that is between threads */

    /* Set while the workers wait for a task. */
    double deadline; /* after which no procedure is entered */
    double turn_end;
    size_t turn_steps;
    finding variation; /* what a difference now shows; FOUND_WRONG when the VMs run at once */
} trial;

/* Runs the trial in this process, given its first four fields. The outcome is on the board. */
void trial_run(trial *run);

static inline bool trial_is_over(const trial *run)
{
    return PEEK(run->shared->stop) || clock_seconds() >= run->deadline;
}

#endif
