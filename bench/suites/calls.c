/* One thread's calls, against the floor and against each other. */
#include "bench/suites/calls.h"

#include "bench/suites/floor.h"
#include "bench/suites/suite.h"
#include "bench/suites/traffic.h"

#include <stdlib.h>
#include <string.h>

enum { MANY_VMS = 100 };

static TIMED void call_repeatedly(fixture *opened, size_t argc, uint64_t count)
{
    lw_proc *proc = opened->proc;
    lw_value *result = opened->result;
    for (; count > 0; count--)
        lw_call(proc, argc, opened->argv, result);
}

void time_calls(bench_state *state, const void *argument)
{
    const call_case *timed = argument;
    fixture opened;
    if (timed->from)
        fixture_open_from(&opened, timed->from, timed->procedure);
    else
        fixture_open(&opened, timed->procedure);
    if (timed->prepare)
        timed->prepare(&opened, timed->size);
    for (int i = 0; i < WARMING_CALLS; i++)
        fixture_check(&opened, timed->argc, timed->expected);
    call_repeatedly(&opened, timed->argc, bench_start(state));
    bench_stop(state);
    fixture_close(&opened);
}

static void time_among_many_vms(bench_state *state, const void *argument)
{
    const call_case *timed = argument;
    fixture rest[MANY_VMS - 1];
    for (size_t i = 0; i < MANY_VMS - 1; i++) {
        fixture_open(&rest[i], timed->procedure);
        fixture_check(&rest[i], timed->argc, LW_OK);
    }
    time_calls(state, timed);
    for (size_t i = 0; i < MANY_VMS - 1; i++)
        fixture_close(&rest[i]);
}

/* Calls against a rival, stops it, and times the very next calls. */
static void time_after_contention(bench_state *state, const void *argument)
{
    enum { CONTENDED_CALLS = 500000, TIMED_CALLS = 100000 };
    const call_case *timed = argument;
    fixture opened;
    fixture_open(&opened, timed->procedure);
    crowd plan = {make_traffic, &(traffic){.guard = GUARD_LANE}, .threads = 1};
    gathering *rival = crowd_gather(&plan);
    bench_start(state);
    call_repeatedly(&opened, timed->argc, CONTENDED_CALLS);
    crowd_disperse(rival);
    double start = now();
    call_repeatedly(&opened, timed->argc, TIMED_CALLS);
    bench_note(state, "ns", (now() - start) / TIMED_CALLS);
    bench_stop(state);
    fixture_close(&opened);
}

static void time_with_deadline(bench_state *state, const void *argument)
{
    lw_set_deadline(UINT64_C(1000000000));
    time_calls(state, argument);
    lw_set_deadline(0);
}

static void time_with_statistics(bench_state *state, const void *argument)
{
    lw_stats_enable(true);
    time_calls(state, argument);
    lw_stats_enable(false);
}

void give_text(fixture *opened, size_t length)
{
    char *text = malloc(length);
    if (text)
        memset(text, 'x', length);
    succeeded(opened->vm, text ? lw_set_string_n(opened->argv[0], text, length) : LW_NO_MEMORY);
    free(text);
}

void give_array(fixture *opened, size_t count)
{
    succeeded(opened->vm, lw_set_child_count(opened->argv[0], count));
    for (size_t i = 0; i < count; i++)
        lw_set_int(lw_child(opened->argv[0], i), (int64_t)i);
}

/* The receiver's int counts the levels still to go, and its float says whether the last signals. */
static lw_status visit(lw_vm *vm, void *procedure, size_t argc, lw_value **argv, lw_value *result)
{
    int64_t levels = lw_get_int(argv[0]);
    if (levels == 1)
        return lw_get_float(argv[0]) > 0 ? lw_raise(vm, LW_SIGNAL_OUT_OF_RANGE, "no such row")
                                         : LW_OK;
    lw_set_int(argv[0], levels - 1);
    lw_status status = lw_call(procedure, argc, argv, result);
    lw_set_int(argv[0], levels);
    return status;
}

void give_visitor(fixture *opened, size_t levels)
{
    lw_definition method = {sizeof method,          "bench.visitor.visit", ".int",
                            .policy = LW_REENTRANT, .function = visit,     .data = opened->proc};
    succeeded(opened->vm, lw_define_method(opened->vm, &method, NULL));
    succeeded(opened->vm, lw_set_class(opened->argv[0], "bench.visitor"));
    lw_set_int(opened->argv[0], (int64_t)levels);
}

void give_grumbler(fixture *opened, size_t levels)
{
    give_visitor(opened, levels);
    lw_set_float(opened->argv[0], 1);
}

static const call_case adds[] = {
    {"floor", .run = bare_call},
    {"floor and hooks", .run = bare_call_with_hooks},
    {"floor, in a function of its own", .reference = "floor", .run = wrapped_bare_call},
    {"reentrant", "bench.add_reentrant", 2, .reference = "floor", .goal = 1.2},
    {"session", "bench.add_session", 2, .reference = "floor and hooks", .goal = 1.2},
    {"legacy", "bench.add_legacy", 2, .reference = "reentrant", .goal = 1.1},
    {"legacy, 100 VMs", "bench.add_legacy", 2, .reference = "reentrant", .goal = 1.1,
     .run = time_among_many_vms},
    {"legacy, right after contention", "bench.add_legacy", 2, .reference = "reentrant", .goal = 1.1,
     .run = time_after_contention},
};

static const call_case others[] = {
    {"legacy, with a deadline set", "bench.add_legacy", 2, .run = time_with_deadline},
    {"legacy, with statistics on", "bench.add_legacy", 2, .run = time_with_statistics},
    {"with a default filled in", "bench.add_one_reentrant", .argc = 1},
    {"8 bytes of text, in and out", "bench.echo_reentrant", 1, give_text, .size = 8},
    {"a signal", "bench.complain_reentrant", .expected = LW_SIGNAL},
    {"array of 10", "bench.ignore_reentrant", 1, give_array, .size = 10},
    {"array of 1,000,000", "bench.ignore_reentrant", 1, give_array, 1000000,
     .reference = "array of 10", .goal = 1.1},
    {"legacy, with a callback", "bench.call_back_legacy", 1, give_visitor, .size = 1},
};

void measure_calls(const call_case *cases, size_t count, const bench_settings *settings,
                   bench_report *report)
{
    const call_case *end = cases + count;
    for (const call_case *timed = cases; timed < end; timed++)
        bench_add(timed->name, timed->run ? timed->run : time_calls, timed,
                  timed->run == time_after_contention ? 0 : 0.005 * settings->scale,
                  repetitions_of(settings, 21));
    run_cases(report);
    for (const call_case *timed = cases; timed < end; timed++) {
        bench_row *row = add_row(report, bench_median(timed->name, "ns"), "ns", "%s", timed->name);
        if (timed->reference)
            compare_row(row, timed->reference, bench_median(timed->reference, "ns"),
                        timed->goal > 0 ? BENCH_AT_MOST : BENCH_NO_GOAL, timed->goal);
    }
}

/* A call through a pointer gets slower once it has had a second target. The floor's never has, so
 * the cases that are compared with it run before any other procedure is called. */
void bench_calls(const bench_settings *settings, bench_report *report)
{
    measure_calls(adds, COUNT(adds), settings, report);
    measure_calls(others, COUNT(others), settings, report);
}
