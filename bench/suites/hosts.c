/* Large hosts: many VMs, plugins of many procedures, and VMs that come and go on many threads. */
#include "bench/crowd.h"
#include "bench/suites/growth.h"
#include "bench/suites/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Gives NULL, and fails the case, if memory is short. */
static fixture *open_many(const call_case *timed)
{
    fixture *many = calloc(timed->size, sizeof *many);
    if (!many)
        succeeded(NULL, LW_NO_MEMORY);
    for (size_t i = 0; many && i < timed->size; i++) {
        fixture_open_from(&many[i], timed->from, timed->procedure);
        fixture_check(&many[i], 2, LW_OK);
    }
    return many;
}

/* Oldest first, which is the worse order for a list that grows at its head. */
static void close_many(fixture *many, size_t count)
{
    for (size_t i = 0; many && i < count; i++)
        fixture_close(&many[i]);
    free(many);
}

static void time_lifetimes(bench_state *state, const void *argument)
{
    const call_case *timed = argument;
    double before = heap_in_use();
    fixture *many = open_many(timed);
    bench_note(state, "bytes", heap_in_use() - before);
    close_many(many, timed->size);
    for (uint64_t left = bench_start(state); left > 0; left--)
        close_many(open_many(timed), timed->size);
    bench_stop(state);
}

static TIMED void time_calls_in_turn(bench_state *state, const void *argument)
{
    const call_case *timed = argument;
    fixture *many = open_many(timed);
    size_t next = 0;
    for (uint64_t left = bench_start(state); many && left > 0; left--) {
        lw_call(many[next].proc, 2, many[next].argv, many[next].result);
        next = next + 1 < timed->size ? next + 1 : 0;
    }
    bench_stop(state);
    close_many(many, timed->size);
}

static void measure_vms(const bench_settings *settings, bench_report *report)
{
    placement shipped;
    placement copied;
    place_shipped(&shipped, "bench");
    place_copy(&copied, "bench", LW_PRIVATE, NULL);
    const growth_case cases[] = {
        {{"create, load, call and destroy all", "bench.add_session", .run = time_lifetimes,
          .from = &shipped},
         10,
         .memory = "their memory"},
        {{"create to destroy, with private copies", "bench.add_legacy", .run = time_lifetimes,
          .from = &copied},
         10,
         .most = 1000},
        {{"a legacy call, to each in turn", "bench.add_legacy", .run = time_calls_in_turn,
          .from = &shipped},
         .needs = 1},
        {{"a session call, to each in turn", "bench.add_session", .run = time_calls_in_turn,
          .from = &shipped},
         .needs = 1},
    };
    measure_growth(
        &(growth_study){"VMs", "vms", false, {1, 10, 100, 1000, 10000}, cases, COUNT(cases)},
        settings, report);
    unlink(copied.path);
}

/* A VM with a plugin that no other has, and that has a given number of procedures. */
typedef struct wide {
    placement file;
    lw_vm *vm;
    lw_plugin *plugin;
    double load_ns;
    double load_bytes;
} wide;

static void open_wide(wide *opened, size_t procedures)
{
    *opened = (wide){0};
    char count[24];
    snprintf(count, sizeof count, "%zu", procedures);
    place_copy(&opened->file, "growth", LW_REENTRANT, NULL);
    succeeded(NULL, lw_vm_create(NULL, &opened->vm));
    setenv("LANEWAY_BENCH_PROCEDURES", count, 1);
    double before = heap_in_use();
    double start = now();
    lw_status status = lw_load(opened->vm, opened->file.path, NULL, &opened->plugin);
    opened->load_ns = now() - start;
    opened->load_bytes = heap_in_use() - before;
    unsetenv("LANEWAY_BENCH_PROCEDURES");
    if (succeeded(opened->vm, status) &&
        lw_plugin_describe(opened->plugin)->proc_count != procedures)
        succeeded(NULL, LW_INVALID);
}

static void close_wide(wide *opened)
{
    if (opened->plugin)
        succeeded(opened->vm, lw_unmap(opened->plugin));
    lw_vm_destroy(opened->vm);
    unlink(opened->file.path);
}

static void time_first_load(bench_state *state, const void *argument)
{
    uint64_t loads = bench_start(state);
    double taken = 0;
    for (uint64_t i = 0; i < loads; i++) {
        wide opened;
        open_wide(&opened, ((const call_case *)argument)->size);
        taken += opened.load_ns;
        bench_note(state, "bytes", opened.load_bytes);
        close_wide(&opened);
    }
    bench_stop(state);
    bench_note(state, "ns", taken / (double)loads);
}

static lw_vm *further_vm(const wide *first)
{
    lw_vm *vm = NULL;
    if (succeeded(NULL, lw_vm_create(NULL, &vm)) &&
        succeeded(vm, lw_load(vm, first->file.path, NULL, NULL)))
        succeeded(vm, lw_find(vm, "growth.procedure_0") ? LW_OK : LW_NOT_FOUND);
    return vm;
}

static void time_further_vm(bench_state *state, const void *argument)
{
    enum { WEIGHED = 100 };
    wide first;
    open_wide(&first, ((const call_case *)argument)->size);
    sleep_for(0.01); /* until the clock has ticked, each load reads a new file again */
    lw_vm *vms[WEIGHED];
    double before = heap_in_use();
    for (size_t i = 0; i < WEIGHED; i++)
        vms[i] = further_vm(&first);
    bench_note(state, "bytes", (heap_in_use() - before) / WEIGHED);
    for (size_t i = 0; i < WEIGHED; i++)
        lw_vm_destroy(vms[i]);
    for (uint64_t left = bench_start(state); left > 0; left--)
        lw_vm_destroy(further_vm(&first));
    bench_stop(state);
    close_wide(&first);
}

/* The case's `procedure` is what the names start with. */
static void time_finds(bench_state *state, const void *argument)
{
    enum { NAMES = 64 };
    const call_case *timed = argument;
    wide opened;
    open_wide(&opened, timed->size);
    char names[NAMES][48];
    for (size_t i = 0; i < NAMES; i++) {
        snprintf(names[i], sizeof *names, "%s%zu", timed->procedure, i * timed->size / NAMES);
        if ((lw_find(opened.vm, names[i]) != NULL) != (timed->expected == LW_OK))
            succeeded(NULL, LW_INVALID);
    }
    for (uint64_t left = bench_start(state); left > 0; left--)
        lw_find(opened.vm, names[left % NAMES]);
    bench_stop(state);
    close_wide(&opened);
}

static const growth_case procedures[] = {
    {{"the first load", .run = time_first_load}, 10, .memory = "its memory"},
    {{"a further VM: create, load, find, destroy", .run = time_further_vm},
     1,
     .memory = "its memory"},
    {{"find", "growth.procedure_", .run = time_finds}, .needs = 1},
    {{"find, in another letter case", "GROWTH.Procedure_", .run = time_finds}, .needs = 1},
    {{"find, absent", "growth.absent_", .expected = LW_NOT_FOUND, .run = time_finds}, .needs = 1},
};

static void churn(member *self)
{
    const call_case *timed = self->argument;
    member_ready(self);
    for (uint64_t lives = 0; member_goes_on(self, lives); lives++) {
        fixture opened;
        fixture_open_from(&opened, timed->from, timed->procedure);
        fixture_check(&opened, 2, LW_OK);
        fixture_close(&opened);
    }
}

static void measure_churn(const bench_settings *settings, bench_report *report)
{
    static const size_t threads[] = {1, 2, 8, 64};
    placement shipped;
    placement copied;
    place_shipped(&shipped, "bench");
    place_copy(&copied, "bench", LW_PRIVATE, NULL);
    const call_case kinds[] = {{"with a session", "bench.add_session", .from = &shipped},
                               {"private", "bench.add_legacy", .from = &copied}};
    crowd crowds[COUNT(kinds)][COUNT(threads)];
    char names[COUNT(kinds)][COUNT(threads)][64];
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (size_t j = 0; j < COUNT(threads); j++) {
            crowds[i][j] = (crowd){churn, &kinds[i], threads[j], .seconds = 0.1 * settings->scale};
            snprintf(names[i][j], sizeof **names, "churn, %s/threads:%zu", kinds[i].name,
                     threads[j]);
            bench_add(names[i][j], run_crowd, &crowds[i][j], 0, repetitions_of(settings, 5));
        }
    }
    run_cases(report);
    unlink(copied.path);

    bench_grid *grid = add_grid(report, "threads that create, load, call and destroy");
    for (size_t j = 0; j < COUNT(threads); j++)
        add_column(grid, "%zu", threads[j]);
    for (size_t i = 0; i < COUNT(kinds); i++) {
        bench_series *series = add_series(grid, "/s", "%s", kinds[i].name);
        for (size_t j = 0; j < COUNT(threads); j++)
            series->values[j] = 1e9 / bench_median(names[i][j], "ns");
    }
}

void bench_hosts(const bench_settings *settings, bench_report *report)
{
    measure_vms(settings, report);
    measure_growth(&(growth_study){"procedures in the plugin",
                                   "procedures",
                                   false,
                                   {1, 50, 500, 5000},
                                   procedures,
                                   COUNT(procedures)},
                   settings, report);
    measure_churn(settings, report);
}
