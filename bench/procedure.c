/* The user's own call, under each policy. */
#include "bench/crowd.h"
#include "bench/suite.h"
#include "stress/calls/call.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct subject {
    words paths;
    words line;
    char *policy;       /* the override */
    bool spoils_itself; /* the call changes its arguments, so each needs fresh ones */
} subject;

static bool open_call(const subject *measured, scope *where, call *bound, problem *why)
{
    *bound = (call){0};
    lw_load_options options = {.size = sizeof options, .policy = measured->policy};
    return scope_open(where, measured->paths, &options, why) &&
           call_bind(bound, where, measured->line, why);
}

static TIMED void keep_calling(member *self)
{
    const subject *measured = self->argument;
    scope where;
    call bound;
    problem why;
    bool open = open_call(measured, &where, &bound, &why);
    lw_status status = open ? call_make(&bound) : LW_INVALID;
    member_ready(self);
    /* The count goes on after a failure, since the crowd waits for it to move. */
    for (uint64_t calls = 0; member_goes_on(self, calls); calls++)
        if (status == LW_OK)
            status = measured->spoils_itself
                         ? call_make(&bound)
                         : lw_call(bound.proc, bound.argc, bound.argv, bound.result);
    if (open && status != LW_OK)
        problem_from_vm(&why, PROBLEM_PROCEDURE, where.vm, status);
    if (status != LW_OK)
        case_failed(&why);
    call_release(&bound);
    scope_close(&where);
}

/* Makes the call once, to learn whether it works and what it is. */
static bool try_call(subject *measured, lw_proc_info *info, problem *why)
{
    scope where;
    call bound;
    bool works = open_call(measured, &where, &bound, why);
    if (works) {
        *info = *lw_describe(bound.proc);
        lw_status status = call_make(&bound);
        works = status == LW_OK || problem_from_vm(why, PROBLEM_PROCEDURE, where.vm, status);
    }
    for (size_t i = 0; works && i < bound.argc; i++)
        measured->spoils_itself |= call_changed(&bound, i);
    call_release(&bound);
    scope_close(&where);
    return works;
}

static void measure_policy(const bench_settings *settings, subject *measured, size_t threads,
                           bench_report *report)
{
    lw_proc_info info;
    report->failed = !try_call(measured, &info, &report->why);
    if (report->failed)
        return;
    /* A procedure is never run in parallel unless its plugin says that it may be. */
    bool claims = info.declared == LW_DECLARED_REENTRANT || info.declared == LW_DECLARED_SESSION;
    size_t count = threads > 1 && (claims || info.policy == LW_LEGACY) ? 2 : 1;
    static const char *const names[] = {"one", "several"};
    crowd crowds[2];
    for (size_t i = 0; i < count; i++) {
        crowds[i] =
            (crowd){keep_calling, measured, i ? threads : 1, .seconds = 0.05 * settings->scale};
        bench_add(names[i], run_crowd, &crowds[i], 0, repetitions_of(settings, 5));
    }
    run_cases(report);

    for (size_t i = 0; i < count; i++) {
        bench_row *row =
            add_row(report, bench_median(names[i], "ns"), "ns", "%s%s, %zu thread%s%s",
                    lw_policy_name(info.policy),
                    claims || info.policy == LW_LEGACY ? "" : " (not declared)", crowds[i].threads,
                    i ? "s" : "", measured->spoils_itself ? ", with fresh arguments" : "");
        if (row != report->rows)
            compare_row(row, "the first row", report->rows[0].value, BENCH_NO_GOAL, 0);
    }
}

typedef struct shared {
    bench_report report;
    bool finished;
} shared;

static void measure_in_child(const bench_settings *settings, subject *measured, size_t threads,
                             shared *results)
{
    bench_report *report = &results->report;
    results->finished = false;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        measure_policy(settings, measured, threads, report);
        fflush(stdout);
        results->finished = true;
        _exit(0);
    }
    int ending = 0;
    if (child < 0 || waitpid(child, &ending, 0) < 0)
        problem_set(&report->why, PROBLEM_SYSTEM, "cannot run a process: %s", strerror(errno));
    else if (!results->finished)
        problem_set(&report->why, PROBLEM_PLUGIN, "%s ended the process: %s", measured->policy,
                    WIFSIGNALED(ending) ? strsignal(WTERMSIG(ending)) : "it called exit");
    report->failed |= !results->finished;
}

void bench_procedure(const bench_settings *settings, char *path, words line, size_t threads,
                     bench_report *report)
{
    report->failed = true;
    problem_no_memory(&report->why);
    shared *results =
        mmap(NULL, sizeof *results, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (results == MAP_FAILED)
        return;
    subject measured = {.paths = {&path, 1}, .line = line};
    for (lw_policy policy = LW_LEGACY; policy <= LW_REENTRANT && !results->report.failed;
         policy++) {
        if (asprintf(&measured.policy, "%s=%s", line.items[0], lw_policy_name(policy)) < 0) {
            results->report = *report;
            break;
        }
        measure_in_child(settings, &measured, threads, results);
        free(measured.policy);
    }
    *report = results->report;
    munmap(results, sizeof *results);
}
