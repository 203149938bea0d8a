/* The two ways off the process-wide lane that need no change to a plugin. */
#include "bench/suites/calls.h"
#include "bench/suites/suite.h"
#include "bench/suites/traffic.h"

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST, SECOND, FIRST_NAMED, SECOND_NAMED, PRIVATE, REENTRANT, COPIES };
enum { WEIGHED_VMS = 100 };

static double resident_bytes(void)
{
    malloc_trim(0);
    FILE *sizes = fopen("/proc/self/statm", "re");
    unsigned long pages = 0;
    if (!sizes || fscanf(sizes, "%*u %lu", &pages) != 1)
        succeeded(NULL, LW_UNREADABLE);
    if (sizes)
        fclose(sizes);
    return (double)pages * getpagesize();
}

static void time_vms(bench_state *state, const void *from)
{
    fixture many[WEIGHED_VMS];
    double before = resident_bytes();
    bench_start(state);
    double start = now();
    for (size_t i = 0; i < WEIGHED_VMS; i++) {
        fixture_open_from(&many[i], from, "bench.add_legacy");
        fixture_check(&many[i], 2, LW_OK);
    }
    bench_note(state, "ns", (now() - start) / WEIGHED_VMS);
    bench_stop(state);
    bench_note(state, "bytes", (resident_bytes() - before) / WEIGHED_VMS);
    for (size_t i = 0; i < WEIGHED_VMS; i++)
        fixture_close(&many[i]);
}

static void measure_pairs(const placement *copies, const bench_settings *settings,
                          bench_report *report)
{
    const struct {
        const char *name;
        const placement *plugins[2];
        const char *against; /* the one before it, by this name; or NULL */
    } pairs[] = {
        {"two plugins, one lane", {&copies[FIRST], &copies[SECOND]}, NULL},
        {"two plugins, a lane each", {&copies[FIRST_NAMED], &copies[SECOND_NAMED]}, "one lane"},
        {"one plugin, legacy", {&copies[FIRST], &copies[FIRST]}, NULL},
        {"one plugin, private", {&copies[PRIVATE], &copies[PRIVATE]}, "legacy"},
    };
    static const char *const calls[] = {"add", "1 µs call"};
    struct {
        char name[96];
        traffic kind;
        crowd plan;
    } trials[COUNT(calls) * COUNT(pairs)];
    for (size_t i = 0; i < COUNT(trials); i++) {
        size_t microseconds = i / COUNT(pairs);
        trials[i].kind = (traffic){.call_steps = steps_for(1e3 * (double)microseconds),
                                   .plugins = pairs[i % COUNT(pairs)].plugins};
        trials[i].plan =
            (crowd){make_traffic, &trials[i].kind, 2, .seconds = 0.05 * settings->scale};
        snprintf(trials[i].name, sizeof trials->name, "%s/call_us:%zu/threads:2",
                 pairs[i % COUNT(pairs)].name, microseconds);
        bench_add(trials[i].name, run_crowd, &trials[i].plan, 0, repetitions_of(settings, 7));
    }
    run_cases(report);
    for (size_t i = 1; i < COUNT(trials); i += 2)
        compare_row(add_row(report, 1e9 / bench_median(trials[i].name, "ns"), "/s",
                            "2 threads, %s, %s", pairs[i % COUNT(pairs)].name,
                            calls[i / COUNT(pairs)]),
                    pairs[i % COUNT(pairs)].against, 1e9 / bench_median(trials[i - 1].name, "ns"),
                    BENCH_AT_LEAST, 1.9);
}

void bench_policies(const bench_settings *settings, bench_report *report)
{
    placement copies[COPIES];
    place_copy(&copies[FIRST], "bench", LW_LEGACY, NULL);
    place_copy(&copies[SECOND], "bench", LW_LEGACY, NULL);
    place_copy(&copies[FIRST_NAMED], "bench", LW_NAMED_LANE, "first");
    place_copy(&copies[SECOND_NAMED], "bench", LW_NAMED_LANE, "second");
    place_copy(&copies[PRIVATE], "bench", LW_PRIVATE, NULL);
    place_copy(&copies[REENTRANT], "bench", LW_REENTRANT, NULL);

    const call_case calls[] = {
        {"reentrant", "bench.add_legacy", 2, .from = &copies[REENTRANT]},
        {"private", "bench.add_legacy", 2, .reference = "reentrant", 1.1, .from = &copies[PRIVATE]},
        {"legacy", "bench.add_legacy", 2, .from = &copies[FIRST]},
        {"on a named lane", "bench.add_legacy", 2, .reference = "legacy", 1.1,
         .from = &copies[FIRST_NAMED]},
    };
    measure_calls(calls, COUNT(calls), settings, report);
    measure_pairs(copies, settings, report);

    bench_add("a VM, sharing", time_vms, &copies[FIRST], 0, repetitions_of(settings, 5));
    bench_add("a VM, private", time_vms, &copies[PRIVATE], 0, repetitions_of(settings, 5));
    run_cases(report);
    compare_row(add_row(report, bench_median("a VM, private", "ns"), "ns",
                        "making a VM with a private copy"),
                "sharing", bench_median("a VM, sharing", "ns"), BENCH_NO_GOAL, 0);
    add_row(report, bench_median("a VM, private", "bytes"), "B", "its resident memory");
    for (size_t i = 0; i < COPIES; i++)
        unlink(copies[i].path);
}
