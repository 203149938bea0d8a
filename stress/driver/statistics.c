#include "stress/driver/statistics.h"

#include <stdio.h>
#include <stdlib.h>

static int lanes_then_longest_held(const void *one, const void *other)
{
    const lw_stats *a = one;
    const lw_stats *b = other;
    if (a->is_lane != b->is_lane)
        return b->is_lane - a->is_lane;
    return (a->held_ns < b->held_ns) - (a->held_ns > b->held_ns);
}

void statistics_take(statistics *taken)
{
    size_t count = lw_stats_read(NULL, 0);
    lw_stats *all = calloc(count, sizeof *all);
    if (!all)
        return;
    lw_stats_read(all, count);
    qsort(all + 1, count - 1, sizeof *all, lanes_then_longest_held);
    taken->count = count < MOST_STATISTICS ? count : MOST_STATISTICS;
    for (size_t i = 0; i < taken->count; i++) {
        taken->rows[i].counts = all[i];
        snprintf(taken->rows[i].name, sizeof taken->rows[i].name, "%s", all[i].name);
    }
    free(all);
}

void statistics_mend(statistics *copy)
{
    if (copy->count > MOST_STATISTICS)
        copy->count = 0;
    for (size_t i = 0; i < copy->count; i++)
        copy->rows[i].name[sizeof copy->rows[i].name - 1] = '\0';
}
