#include "bench/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bench_sample *samples_add(bench_samples *samples, const bench_sample *added)
{
    bench_sample *items = reallocarray(samples->items, samples->count + 1, sizeof *items);
    if (!items)
        return NULL;
    samples->items = items;
    items[samples->count] = *added;
    return &items[samples->count++];
}

static double figure_of(const bench_sample *sample, const char *figure)
{
    if (strcmp(figure, "ns") == 0)
        return sample->ns;
    if (strcmp(figure, "cpu_ns") == 0)
        return sample->cpu_ns;
    for (size_t i = 0; i < MOST_NOTES; i++)
        if (strcmp(figure, sample->notes[i].figure) == 0)
            return sample->notes[i].value;
    return NAN;
}

static int ascending(const void *one, const void *other)
{
    double difference = *(const double *)one - *(const double *)other;
    return (difference > 0) - (difference < 0);
}

double samples_median(const bench_samples *samples, const char *name, const char *figure)
{
    double *values = calloc(samples->count + 1, sizeof *values);
    if (!values)
        return NAN;
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (strcmp(samples->items[i].name, name) == 0)
            values[count++] = figure_of(&samples->items[i], figure);
    qsort(values, count, sizeof *values, ascending);
    double median = count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
    free(values);
    return median;
}
