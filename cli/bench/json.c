/* Google Benchmark's JSON. Its own reporter is no use here: some samples come from other
 * processes, and it passes on a name's bytes whether or not JSON allows them. */
#include "cli/print/json.h"
#include "bench/machine.h"
#include "bench/shim.h"
#include "cli/bench/report.h"

#include <laneway/api.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_benchmarks(void)
{
    bench_machine machine = bench_this_machine();
    json_t *caches = json_array();
    for (size_t i = 0; i < machine.cache_count; i++)
        json_array_append_new(
            caches, json_pack("{so si si si}", "type", json_text(machine.caches[i].type), "level",
                              machine.caches[i].level, "size", machine.caches[i].size,
                              "num_sharing", machine.caches[i].sharers));
    char date[32];
    strftime(date, sizeof date, "%FT%T+00:00", gmtime(&(time_t){time(NULL)}));
    double load[3] = {0};
    getloadavg(load, 3);
    json_t *context = json_pack(
        "{ss so so si si sb so s[fff] ss}", "date", date, "host_name", json_text(machine.host),
        "executable", json_text(program_invocation_name), "num_cpus", (int)usable_processors(),
        "mhz_per_cpu", (int)lround(machine.megahertz), "cpu_scaling_enabled",
        machine.scales_frequency, "caches", caches, "load_avg", load[0], load[1], load[2],
        "laneway_version", LW_VERSION);
    return json_pack("{so s[]}", "context", context, "benchmarks");
}

/* What all the entries of the document's next case share. */
static json_t *next_case(json_t *document, const char *family, const char *name, size_t repetitions)
{
    json_t *entries = json_object_get(document, "benchmarks");
    json_t *last = json_array_get(entries, json_array_size(entries) - 1);
    json_int_t index = last ? json_integer_value(json_object_get(last, "family_index")) + 1 : 0;
    json_t *clean = json_text(family);
    json_t *whole = json_sprintf("%s/%s", json_string_value(clean), name);
    json_decref(clean);
    const char *threads = strstr(name, "/threads:");
    return json_pack("{sO sI si so ss sI sI ss}", "name", whole, "family_index", index,
                     "per_family_instance_index", 0, "run_name", whole, "run_type", "iteration",
                     "repetitions", (json_int_t)repetitions, "threads",
                     threads ? strtoll(strchr(threads, ':') + 1, NULL, 10) : 1, "time_unit", "ns");
}

static json_t *add_entry(json_t *document, json_t *shared, const bench_sample *sample)
{
    json_t *entry = json_copy(shared);
    json_object_set_new(entry, "iterations", json_integer((json_int_t)sample->iterations));
    json_object_set_new(entry, "real_time", json_figure(sample->ns));
    json_object_set_new(entry, "cpu_time", json_figure(sample->cpu_ns));
    for (size_t i = 0; i < MOST_NOTES && *sample->notes[i].figure; i++)
        json_object_set_new(entry, sample->notes[i].figure, json_figure(sample->notes[i].value));
    json_array_append_new(json_object_get(document, "benchmarks"), entry);
    return entry;
}

static void add_median(json_t *document, json_t *shared, const bench_samples *samples,
                       bench_sample median)
{
    median.ns = samples_median(samples, median.name, "ns");
    median.cpu_ns = samples_median(samples, median.name, "cpu_ns");
    for (size_t i = 0; i < MOST_NOTES && *median.notes[i].figure; i++)
        median.notes[i].value = samples_median(samples, median.name, median.notes[i].figure);
    const char *name = json_string_value(json_object_get(shared, "name"));
    json_object_update_new(add_entry(document, shared, &median),
                           json_pack("{ss+ ss ss ss}", "name", name, "_median", "run_type",
                                     "aggregate", "aggregate_name", "median", "aggregate_unit",
                                     "time"));
}

void json_add_case(json_t *document, const char *family, const bench_samples *samples,
                   const char *name)
{
    size_t repetitions = 0;
    for (size_t i = 0; i < samples->count; i++)
        repetitions += strcmp(samples->items[i].name, name) == 0;
    json_t *shared = next_case(document, family, name, repetitions);
    size_t added = 0;
    for (const bench_sample *sample = samples->items; added < repetitions; sample++) {
        if (strcmp(sample->name, name) != 0)
            continue;
        json_object_set_new(add_entry(document, shared, sample), "repetition_index",
                            json_integer((json_int_t)added++));
        if (added == repetitions && repetitions > 1) {
            bench_sample median = *sample;
            median.iterations = repetitions;
            add_median(document, shared, samples, median);
        }
    }
    json_decref(shared);
}

void json_add_cases(json_t *document, const char *family, const bench_samples *samples)
{
    for (size_t i = 0; i < samples->count; i++)
        if (i == 0 || strcmp(samples->items[i].name, samples->items[i - 1].name) != 0)
            json_add_case(document, family, samples, samples->items[i].name);
}

static json_t *json_row(const bench_row *row)
{
    json_t *object = json_pack("{ss so ss}", "case", row->subject, "median",
                               json_figure(row->value), "unit", row->unit);
    if (row->reference[0])
        json_object_set_new(object, "against",
                            json_pack("{ss so so}", "case", row->reference, "median",
                                      json_figure(row->reference_value), "ratio",
                                      json_figure(bench_row_figure(row))));
    if (row->bound != BENCH_NO_GOAL)
        json_object_set_new(object, "goal",
                            json_pack("{sf sb}",
                                      row->bound == BENCH_AT_MOST ? "at_most" : "at_least",
                                      row->goal, "met", bench_row_meets_goal(row)));
    return object;
}

static json_t *json_series(const bench_grid *grid, const bench_series *series)
{
    json_t *medians = json_object();
    for (size_t i = 0; i < grid->width; i++)
        json_object_set_new(medians, grid->columns[i], json_figure(series->values[i]));
    json_t *object = json_pack("{ss ss so ss}", "case", series->subject, "by", grid->heading,
                               "medians", medians, "unit", series->unit);
    if (series->needs > 0) {
        json_object_set_new(object, "growth", json_figure(series->growth));
        json_object_set_new(object, "needs", json_real(series->needs));
    }
    return object;
}

json_t *json_suite(const bench_suite *suite, const bench_report *report)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < report->count; i++)
        json_array_append_new(rows, json_row(&report->rows[i]));
    json_t *series = json_array();
    for (const bench_grid *grid = report->grids; grid < report->grids + report->grid_count; grid++)
        for (size_t i = 0; i < grid->count; i++)
            json_array_append_new(series, json_series(grid, &grid->series[i]));
    return json_pack("{ss so so}", "name", suite->name, "rows", rows, "series", series);
}
