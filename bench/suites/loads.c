/* Loading the benchmark's plugin, which has twenty procedures and a session. */
#include "bench/suites/fixture.h"
#include "bench/suites/suite.h"
#include "stress/catalogue/installed.h"

#include <unistd.h>

enum { FIRST_LOADS = 5, FURTHER_VMS = 200 };

/* Gives the time that the load took. */
static double time_load(lw_vm *vm, const char *path)
{
    double start = now();
    lw_status status = lw_load(vm, path, NULL, NULL);
    double taken = now() - start;
    succeeded(vm, status);
    return taken;
}

static void time_first_load(bench_state *state, const void *unused)
{
    (void)unused;
    double taken = 0;
    placement copy;
    bench_start(state);
    for (int i = 0; i < FIRST_LOADS && place_copy(&copy, "bench", LW_LEGACY, NULL); i++) {
        lw_vm *vm = NULL;
        succeeded(NULL, lw_vm_create(NULL, &vm));
        taken += time_load(vm, copy.path);
        lw_vm_destroy(vm);
        unlink(copy.path);
    }
    bench_stop(state);
    bench_note(state, "ns", taken / FIRST_LOADS);
}

/* Notes "bytes", the heap that each VM takes with the plugin in it. */
static void time_further_load(bench_state *state, const void *path)
{
    lw_vm *vms[FURTHER_VMS] = {0};
    double taken = 0;
    bench_start(state);
    double before = heap_in_use();
    for (size_t i = 0; i < FURTHER_VMS; i++) {
        succeeded(NULL, lw_vm_create(NULL, &vms[i]));
        taken += time_load(vms[i], path);
    }
    bench_note(state, "bytes", (heap_in_use() - before) / FURTHER_VMS);
    bench_note(state, "ns", taken / FURTHER_VMS);
    bench_stop(state);
    for (size_t i = 0; i < FURTHER_VMS; i++)
        lw_vm_destroy(vms[i]);
}

static void time_churn(bench_state *state, const void *path)
{
    for (uint64_t left = bench_start(state); left > 0; left--) {
        lw_vm *vm = NULL;
        succeeded(NULL, lw_vm_create(NULL, &vm));
        succeeded(vm, lw_load(vm, path, NULL, NULL));
        lw_value *two = lw_value_create(vm);
        succeeded(vm, lw_call(lw_find(vm, "bench.add_session"), 2, (lw_value *[]){two, two}, two));
        lw_vm_destroy(vm);
    }
    bench_stop(state);
}

static void time_rollback(bench_state *state, const void *paths)
{
    lw_vm *vm = NULL;
    succeeded(NULL, lw_vm_create(NULL, &vm));
    for (uint64_t left = bench_start(state); left > 0; left--) {
        lw_status status = lw_load_all(vm, 2, paths, NULL, NULL);
        if (status != LW_NO_SESSION)
            succeeded(vm, status == LW_OK ? LW_INVALID : status);
    }
    bench_stop(state);
    lw_vm_destroy(vm);
}

void bench_loads(const bench_settings *settings, bench_report *report)
{
    char path[PATH_MAX];
    char refusing[PATH_MAX];
    installed_file("bench.rxplugin", path);
    installed_file("refusing.rxplugin", refusing);
    const char *both[] = {path, refusing};
    fixture first;
    fixture_open(&first, "bench.add_session");

    double seconds = 0.01 * settings->scale;
    int repetitions = repetitions_of(settings, 11);
    bench_add("first", time_first_load, NULL, 0, repetitions);
    bench_add("further", time_further_load, path, 0, repetitions);
    bench_add("churn", time_churn, path, seconds, repetitions);
    bench_add("rollback", time_rollback, both, seconds, repetitions);
    run_cases(report);
    fixture_close(&first);

    compare_row(add_row(report, bench_median("further", "ns"), "ns", "a further VM's load"),
                "the first load", bench_median("first", "ns"), BENCH_AT_MOST, 0.1);
    compare_row(add_row(report, bench_median("further", "bytes"), "B", "a further VM's memory"), "",
                0, BENCH_AT_MOST, 4000);
    add_row(report, bench_median("churn", "ns"), "ns", "create, load, find, call and destroy");
    add_row(report, bench_median("rollback", "ns"), "ns",
            "a session and a new mapping, rolled back");
}
