/* The memory that a trial shares with its supervisor, and that outlives a crash.
 *
 * Every atomic here is used relaxed. Anything stronger would order the workers' calls, and so hide
 * a plugin's races from ThreadSanitizer. A plain field is written while only one thread of the
 * trial runs, or by the one that won the flag beside it; the supervisor reads it once the trial's
 * process has gone. */
#ifndef STRESS_DRIVER_BOARD_H
#define STRESS_DRIVER_BOARD_H

#include "stress/driver/stress.h"

#include <stdalign.h>
#include <stdatomic.h>

#define PEEK(atomic) atomic_load_explicit(&(atomic), memory_order_relaxed)
#define POST(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_relaxed)
#define SWAP(atomic, value) atomic_exchange_explicit(&(atomic), value, memory_order_relaxed)
#define INCREMENT(atomic) atomic_fetch_add_explicit(&(atomic), 1, memory_order_relaxed)
#define DECREMENT(atomic) atomic_fetch_sub_explicit(&(atomic), 1, memory_order_relaxed)

enum { CACHE_LINE = 64, PROCESS_LANE = 0, NO_LANE = LANES };

typedef struct lane_record {
    alignas(CACHE_LINE) atomic_uint inside;
    _Atomic uint64_t entries;
    _Atomic uint64_t overlaps;
    char policy[POLICY_SIZE]; /* empty if the record is unused */
} lane_record;

typedef struct call_record {
    alignas(CACHE_LINE) _Atomic uint64_t made; /* in PHASE_RUNNING */
    _Atomic uint64_t differences;              /* whoever counts the first writes the texts */
    /* The first call of each procedure keeps these two for all of them. */
    atomic_uint inside;
    atomic_uint most_inside;

    alignas(CACHE_LINE) size_t first_of_procedure;
    uint64_t arguments_digest; /* 0 if there are none */
    char policy[POLICY_SIZE];
    size_t lane;      /* among the board's; or NO_LANE */
    bool has_variety; /* of a procedure's first call: a later one has other arguments */
    bool bound;       /* the fields above are filled in */
    bool surveyed;    /* so are those below */
    bool signalled;
    finding steadiness; /* FOUND_SAME, or how it varies */
    uint64_t digest;    /* of the serial outcome */
    outcome_texts texts;
} call_record;

typedef struct worker_record {
    alignas(CACHE_LINE) _Atomic(call_record *) calling;
    atomic_bool entered;    /* it is in the procedure itself, not waiting for the lane */
    _Atomic uint64_t beats; /* of anything completed, as a sign of life */
    _Atomic uint64_t steps; /* completed in PHASE_RUNNING */
    _Atomic uint64_t steps_at_difference; /* when the last call to differ first did so */
} worker_record;

typedef struct board {
    _Atomic stress_phase phase;
    atomic_bool stop;
    _Atomic double began;             /* PHASE_RUNNING, by clock_seconds; 0 until then */
    _Atomic double ended;             /* the same */
    _Atomic double slowest;           /* the longest that any call takes at its quickest */
    _Atomic(worker_record *) culprit; /* the thread that crashed or called exit() */
    _Atomic size_t setting_up;        /* the line that a new VM is making; else NO_LINE */
    atomic_bool failed;
    problem fault;
    bool replayed; /* a control trial has taken all of its steps */
    call_record *calls;
    worker_record *workers;
    size_t size;

    _Atomic uint64_t disturbances[DISTURBANCES];
    statistics counted;
    lane_record lanes[LANES];
} board;

/* NULL, with errno set, on failure. */
board *board_create(const stress_plan *plan);
void board_destroy(board *shared);

/* Stops the trial, and keeps the first reason given. */
void board_fail(board *shared, const problem *why);

/* Whether a control trial has shown that a call's outcome changes with no concurrency at all. */
bool varies_in_control(const call_record *first, const call_record *control);

double clock_seconds(void);

#endif
