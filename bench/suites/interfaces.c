/* The same call through each way in: either library, a gate, and the command. */
#include "bench/suites/calls.h"
#include "bench/suites/suite.h"
#include "stress/catalogue/installed.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

typedef struct program_times {
    double cpu_ns;
    double printed[2]; /* the numbers that its output starts with */
} program_times;

/* Runs the program to its end, and adds to the totals. */
static void run_program(char *const *argv, program_times *totals)
{
    char printed[64] = "";
    struct rusage used = {0};
    int out = memfd_create("output", MFD_CLOEXEC);
    if (out < 0 || run_to_end(argv, STDIN_FILENO, out, &used) != 0 ||
        pread(out, printed, sizeof printed - 1, 0) < 0) {
        problem why;
        problem_set(&why, PROBLEM_SYSTEM, "%s could not be run, or failed", argv[0]);
        case_failed(&why);
    }
    close(out);
    timeradd(&used.ru_utime, &used.ru_stime, &used.ru_utime);
    totals->cpu_ns += 1e9 * (double)used.ru_utime.tv_sec + 1e3 * (double)used.ru_utime.tv_usec;
    char *next = printed;
    for (size_t i = 0; i < COUNT(totals->printed); i++)
        totals->printed[i] += strtod(next, &next);
}

static program_times time_program(bench_state *state, char *const *argv)
{
    program_times totals = {0};
    uint64_t runs = bench_start(state);
    for (uint64_t i = 0; i < runs; i++)
        run_program(argv, &totals);
    bench_stop(state);
    double share = 1 / (double)runs;
    bench_note(state, "cpu_ns", totals.cpu_ns * share);
    return (program_times){.printed = {totals.printed[0] * share, totals.printed[1] * share}};
}

/* The case's `size` is the number of calls. */
static void time_linked(bench_state *state, const call_case *timed, const char *program)
{
    char path[PATH_MAX];
    char count[24];
    snprintf(count, sizeof count, "%zu", timed->size);
    program_times each =
        time_program(state, (char *[]){installed_file(program, path), (char *)timed->from->path,
                                       (char *)timed->procedure, count, NULL});
    bench_note(state, "ns", each.printed[0]);
    bench_note(state, "cpu_ns", each.printed[1]);
}

static void time_shared(bench_state *state, const void *timed)
{
    time_linked(state, timed, "bench-shared");
}

static void time_static(bench_state *state, const void *timed)
{
    time_linked(state, timed, "bench-static");
}

static void time_true(bench_state *state, const void *unused)
{
    (void)unused;
    time_program(state, (char *[]){"true", NULL});
}

static void time_start_up(bench_state *state, const void *unused)
{
    (void)unused;
    time_program(state, (char *[]){"/proc/self/exe", "--version", NULL});
}

static void time_command_call(bench_state *state, const void *timed)
{
    char *path = (char *)((const call_case *)timed)->from->path;
    time_program(state,
                 (char *[]){"/proc/self/exe", "call", path, "bench.add_legacy", "2", "3", NULL});
}

static void time_command_inspect(bench_state *state, const void *timed)
{
    char *path = (char *)((const call_case *)timed)->from->path;
    time_program(state, (char *[]){"/proc/self/exe", "inspect", path, NULL});
}

static _Thread_local void *current;

static int enter(void *session, uint32_t capabilities, void **cookie)
{
    (void)capabilities;
    *cookie = current;
    current = session;
    return 0;
}

static void leave(void *cookie)
{
    current = cookie;
}

static TIMED void time_gate(bench_state *state, lw_gate_options options)
{
    lw_gate *gate = NULL;
    options.size = sizeof options;
    succeeded(NULL, lw_gate_create(&options, &gate));
    for (uint64_t left = bench_start(state); left > 0; left--)
        if (lw_gate_enter(gate) == LW_OK)
            lw_gate_leave(gate);
    bench_stop(state);
    lw_gate_destroy(gate);
}

static void time_legacy_gate(bench_state *state, const void *unused)
{
    (void)unused;
    time_gate(state, (lw_gate_options){.policy = LW_LEGACY});
}

static void time_reentrant_gate(bench_state *state, const void *unused)
{
    (void)unused;
    time_gate(state, (lw_gate_options){.policy = LW_REENTRANT});
}

static void time_session_gate(bench_state *state, const void *unused)
{
    (void)unused;
    time_gate(state, (lw_gate_options){.policy = LW_SESSION, .enter = enter, .leave = leave});
}

void bench_interfaces(const bench_settings *settings, bench_report *report)
{
    placement shipped;
    place_shipped(&shipped, "bench");
    fixture checked; /* that nothing overrides what the other programs measure */
    fixture_open(&checked, "bench.add_reentrant");
    fixture_close(&checked);
    size_t calls = (size_t)(1e6 * settings->scale) + 1;
    const call_case cases[] = {
        {"reentrant, shared library", "bench.add_reentrant", .size = calls, .run = time_shared,
         &shipped},
        {"reentrant, static library", "bench.add_reentrant", .size = calls,
         .reference = "reentrant, shared library", .run = time_static, &shipped},
        {"legacy, shared library", "bench.add_legacy", .size = calls, .run = time_shared, &shipped},
        {"legacy, static library", "bench.add_legacy", .size = calls,
         .reference = "legacy, shared library", .run = time_static, &shipped},
        {"a reentrant gate, entered and left", .run = time_reentrant_gate},
        {"a legacy gate", .run = time_legacy_gate},
        {"a session gate", .run = time_session_gate},
        {"running true", .run = time_true},
        {"laneway --version", .reference = "running true", .run = time_start_up},
        {"laneway call", .reference = "laneway --version", .run = time_command_call, &shipped},
        {"laneway inspect", .reference = "laneway --version", .run = time_command_inspect,
         &shipped},
    };
    measure_calls(cases, COUNT(cases), settings, report);
}
