#include "stress/driver/statistics.h"

#include <stdio.h>
#include <stdlib.h>

static int longest_held_first(const void *one, const void *other)
{
    uint64_t a = ((const lw_stats *)one)->held_ns;
    uint64_t b = ((const lw_stats *)other)->held_ns;
    return (a < b) - (a > b);
}

void statistics_take(statistics *taken)
{
    size_t count = lw_stats_read(NULL, 0);
    lw_stats *all = calloc(count, sizeof *all);
    if (!all)
        return;
    lw_stats_read(all, count);
    qsort(all + 1, count - 1, sizeof *all, longest_held_first);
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
