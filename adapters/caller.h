/* A caller: one thread, as the lanes and turnstiles know it. Like its seats, it is never freed. */
#ifndef LW_ADAPTERS_CALLER_H
#define LW_ADAPTERS_CALLER_H

#include "adapters/seat.h"

#include <laneway/limits.h>

typedef struct lw_caller {
    lw_seat seat; /* at the process-wide lane */
    _Atomic pid_t thread;
    bool vanished;          /* its thread did not come through a fork */
    struct lw_caller *next; /* these two are guarded by the callers' mutex */
    struct lw_caller *next_vacant;

    /* Only its thread writes the rest. Others read `seats` while it is listed in cycles.c. */
    unsigned turnstiles;              /* that it is inside */
    char blame[256];                  /* for the last wait that failed */
    lw_seat *seats[LW_MAX_LANES + 1]; /* by lane's number; NULL until it has called there */
} lw_caller;

/* Words the error of a wait that timed out. `since` is 0 if it is not known. */
void lw_caller_blame(lw_caller *caller, const char *holder, const char *held, lw_nanoseconds since);

#endif
