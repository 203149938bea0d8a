/* A thread of a trial, and the VM that it is using. */
#ifndef STRESS_DRIVER_WORKER_H
#define STRESS_DRIVER_WORKER_H

#include "stress/calls/call.h"
#include "stress/driver/trial.h"

typedef struct worker worker;
typedef void task(worker *self);

typedef enum relay_kind {
    RELAY_PROCEDURE_ON_LANE,
    RELAY_PROCEDURE,
    RELAY_METHOD_ON_LANE,
    RELAY_METHOD,
    RELAY_KINDS
} relay_kind;

/* Host procedures and methods that pass a call inwards, in one VM. */
typedef struct relays {
    lw_proc *procs[RELAY_KINDS];
    lw_value *receiver;
} relays;

/* A VM with the plugins loaded and every call bound. */
typedef struct station {
    scope where;
    call *lines; /* one for each of the script's, blank if it is not used */
    size_t line_count;
    const worker *last_user;
    lw_vm *neighbour; /* a second VM for nested calls to pass through */
    relays own_relays;
    relays neighbour_relays;
} station;

struct worker {
    alignas(CACHE_LINE) trial *run;
    worker_record *record;
    size_t index;
    station *place;
    uint64_t random_state;
    uint8_t lane_depths[LANES];
    bool turned_back; /* the latest call reached its procedure after the deadline */
    pthread_t thread;
    sem_t task_given;
    task *assigned; /* NULL ends the thread */
};

/* The calling thread's; NULL in any other thread. */
extern _Thread_local worker *this_worker;

/* Makes one of the plan's calls and compares its outcome. Gives whether it ran. */
bool worker_call(worker *self, size_t index);

/* Makes a call chosen at random, with any disturbances that are due. */
void worker_step(worker *self);

static inline const call *station_call(const station *place, const trial *run, size_t index)
{
    return &place->lines[run->plan->calls.lines[index]];
}

/* NULL on failure, with the reason on the board. */
station *station_open(trial *run);
void station_close(station *place);

/* Count the threads that are in code which a lane should guard. They nest, and take NO_LANE. */
void lane_arrive(worker *self, size_t lane);
void lane_depart(worker *self, size_t lane);

bool nesting_prepare(station *place, problem *why);

/* As worker_call, but from inside a few relays. */
bool nested_call(worker *self, size_t index);

/* Tries loads that must fail, in a new VM and in `place` (unless NULL), and checks both after. */
bool check_rollback(const trial *run, const station *place, problem *why);

/* Has a crash or an exit() on a worker's thread name that worker as the board's culprit. */
void watch_for_culprits(void);

#endif
