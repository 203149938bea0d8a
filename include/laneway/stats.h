/* Statistics of each lane, and of procedures and gates by name, over all the process's VMs. */
#ifndef LANEWAY_STATS_H
#define LANEWAY_STATS_H

#include <laneway/api.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct lw_stats {
    const char *name; /* lasts as long as the process */
    bool is_lane;
    uint64_t calls;        /* that have ended; for a lane, the outermost ones on it */
    uint64_t held_ns;      /* time inside those calls */
    uint64_t waits;        /* calls that found the lane another thread's */
    uint64_t waited_ns;    /* time until they got it, or gave up */
    uint64_t waits_caused; /* waits that began while this was the lane's latest holder */
    uint64_t caused_ns;
    uint64_t mode_changes; /* a lane's, between direct and locked */
} lw_stats;

LW_BEGIN_DECLS

/* Counting is off at first. While it is on, each call reads the clock. [any thread] */
LW_API void lw_stats_enable(bool on);

/* Sets every count to 0. [any thread] */
LW_API void lw_stats_reset(void);

/* Stores up to `room` records, the process-wide lane first and then the named ones, and gives how
 * many there are. Calls that end meanwhile may be counted in part. [any thread] */
LW_API size_t lw_stats_read(lw_stats *records, size_t room);

/* The same as a table for people, a line at a time, with no newlines or other control characters.
 * [any thread] */
LW_API void lw_stats_print(void (*print)(void *data, const char *line), void *data);

LW_END_DECLS

#endif
