/* Appends to a trial's trace what its threads do to the memory and the state that they share.
 *
 * Only a thread that has the turn may call these. Those after recorder_prepare do nothing in a
 * trial that is not recorded. absent.c stands in where the recorder cannot be built. */
#ifndef STRESS_CHECK_RECORDER_RECORDER_H
#define STRESS_CHECK_RECORDER_RECORDER_H

#include "stress/calls/scope.h"
#include "stress/check/trial.h"

/* Why this machine cannot record; NULL if it can. */
const char *recorder_probe(void);

/* Before the plugins are loaded, so that what their constructors keep is watched too. */
void recorder_prepare(trial *run);

/* After they are loaded: starts watching them and all that they brought with them. */
void recorder_attach(const scope *loaded);

/* After another VM has loaded them: watches its private copies too. */
void recorder_add_copies(const scope *loaded);

typedef struct recording {
    bool active;
    bool serial;     /* the host runs what happens now one at a time */
    bool at_imports; /* every call out of a plugin is a point */
    uint16_t step;
    uint32_t point; /* at which `at_point` runs; 0 for none */
    void (*at_point)(void);
    /* The recorder's own: */
    uint32_t points;
    unsigned outer_calls;
    bool has_loaded;
    uintptr_t recalled; /* the latest pointer to the host's memory that came from watched memory */
    uint64_t settings;  /* a bit for each signal's handler that it has set, and bit 0 for limits */
} recording;

/* Records this thread's doings as part of a step. Steps nest: the end takes what the start gave. */
recording recorder_begin(recording inner);
void recorder_end(recording outer);

/* Records an ordering that the host provides: EVENT_ACQUIRE or EVENT_RELEASE. */
void recorder_order(event_kind kind, const void *object);

/* From now on, it is an event for a plugin to pass this address to the host as a first argument. */
void recorder_forbid(const void *address);

/* The address as a place, if that many bytes there are watched; else 0. */
place recorder_watched_place(uintptr_t address, size_t size);

#endif
