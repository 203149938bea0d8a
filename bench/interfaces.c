/* The same call through each way in: either library, a gate, and the command. */
#include "bench/calls.h"
#include "bench/suite.h"
#include "stress/calls/installed.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs the program to its end, and gives the number that its output starts with. */
static double run_program(char *const *argv)
{
    int ends[2];
    char printed[4096] = "";
    int ending = -1;
    if (pipe2(ends, O_CLOEXEC) == 0) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        pid_t child;
        bool started = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ) == 0;
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        char rest[4096];
        for (char *to = printed; read(ends[0], to, sizeof printed - 1) > 0;)
            to = rest;
        close(ends[0]);
        if (started)
            waitpid(child, &ending, 0);
    }
    if (ending != 0) {
        problem why;
        problem_set(&why, PROBLEM_SYSTEM, "%s could not be run, or failed", argv[0]);
        case_failed(&why);
    }
    return strtod(printed, NULL);
}

/* The case's `size` is the number of calls. */
static void time_linked(bench_state *state, const call_case *timed, const char *program)
{
    char path[PATH_MAX];
    char count[24];
    installed_file(program, path);
    snprintf(count, sizeof count, "%zu", timed->size);
    uint64_t runs = bench_start(state);
    double total = 0;
    for (uint64_t i = 0; i < runs; i++)
        total += run_program(
            (char *[]){path, (char *)timed->from->path, (char *)timed->procedure, count, NULL});
    bench_stop(state);
    bench_note(state, "ns", total / (double)runs);
}

static void time_shared(bench_state *state, const void *timed)
{
    time_linked(state, timed, "bench-shared");
}

static void time_static(bench_state *state, const void *timed)
{
    time_linked(state, timed, "bench-static");
}

static void time_program(bench_state *state, char *const *argv)
{
    for (uint64_t left = bench_start(state); left > 0; left--)
        run_program(argv);
    bench_stop(state);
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
