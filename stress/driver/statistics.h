/* The library's statistics, in a form that can be handed from one process to another. */
#ifndef STRESS_DRIVER_STATISTICS_H
#define STRESS_DRIVER_STATISTICS_H

#include <laneway/stats.h>

enum { MOST_STATISTICS = 128 };

/* The lanes, the process-wide one first, and then the names that were held longest. */
typedef struct statistics {
    struct statistic {
        lw_stats counts; /* whose own name means nothing here */
        char name[96];
    } rows[MOST_STATISTICS];
    size_t count;
} statistics;

/* Leaves it empty if memory is short. */
void statistics_take(statistics *taken);

/* For a copy that a plugin could have written over. */
void statistics_mend(statistics *copy);

#endif
