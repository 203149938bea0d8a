/* One wait of a thread's, however many sleeps it takes: the host's hooks go round it, and its
 * deadline bounds it. */
#ifndef LW_ADAPTERS_WAIT_H
#define LW_ADAPTERS_WAIT_H

#include "adapters/cycles.h"

#include <laneway/waiting.h>

/* Start it at zero, but for what it wants. It begins with its first sleep. */
typedef struct lw_wait {
    lw_want want;
    lw_status failure;       /* why it last could not sleep */
    lw_nanoseconds deadline; /* 0 until it has begun */
    const lw_wait_hooks *hooks;
    void *cookie;
} lw_wait;

/* As lw_sleep_on; or false, at once, if the deadline has passed or the wait could never end. */
bool lw_wait_sleep(lw_wait *wait, _Atomic uint32_t *word, uint32_t expected, lw_nanoseconds limit);

void lw_wait_end(lw_wait *wait);

#endif
