#include "stress/check/rig.h"

#include "stress/calls/handover.h"
#include "stress/catalogue/installed.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_SIZE = 1 << 18, NO_LINE_TO_RUNNER = -1 };

typedef struct launch {
    char **argv;
    char **environment; /* to add */
    int memory, line, log;
    int options;
} launch;

static bool prepare_launch(launch *how, const rig_plan *plan, pool **memory, problem *why)
{
    char **argv = how->argv = pool_array(memory, plan->paths.count + 5, sizeof *argv);
    *argv++ =
        installed_file(plan->plain ? "plain-runner" : "runner", pool_array(memory, PATH_MAX, 1));
    *argv++ = pool_format(memory, "%d", how->memory);
    *argv++ = pool_format(memory, "%d", how->line);
    how->options = handover_give(&(lw_load_options){.declarations = plan->declarations});
    *argv++ = pool_format(memory, "%d", how->options);
    for (size_t i = 0; i < plan->paths.count; i++)
        *argv++ = plan->paths.items[i];
    char **setting = how->environment = pool_array(memory, 6, sizeof *setting);
    *setting++ = "LANEWAY_POLICY=";
    *setting++ = "LANEWAY_MEMBARRIER=0";
    *setting++ = "LD_BIND_NOW=1";
    *setting++ = "TSAN_OPTIONS=symbolize=0 exitcode=0 handle_segv=0 report_thread_leaks=0";
    if (plan->preload)
        *setting = pool_format(memory, "LD_PRELOAD=%s", plan->preload);
    return (how->options >= 0 && access(how->argv[0], X_OK) == 0) ||
           problem_set(why, PROBLEM_SYSTEM, "cannot run %s: %s", how->argv[0], strerror(errno));
}

/* Fixed addresses keep results that are pointers the same in every run. */
static int execute(void *data)
{
    const launch *how = data;
    for (char **setting = how->environment; *setting; setting++)
        putenv(*setting);
    fcntl(how->memory, F_SETFD, 0);
    fcntl(how->line, F_SETFD, 0);
    if (how->log >= 0)
        dup2(how->log, STDERR_FILENO);
    personality(ADDR_NO_RANDOMIZE);
    execv(how->argv[0], how->argv);
    return EXIT_FAILURE;
}

static bool share_memory(rig *opened, problem *why)
{
    opened->memory = memfd_create("trial", MFD_CLOEXEC);
    void *mapped =
        opened->memory < 0 || ftruncate(opened->memory, sizeof(trial)) != 0
            ? MAP_FAILED
            : mmap(NULL, sizeof(trial), PROT_READ | PROT_WRITE, MAP_SHARED, opened->memory, 0);
    opened->shared = mapped == MAP_FAILED ? NULL : mapped;
    return opened->shared || problem_set(why, PROBLEM_SYSTEM,
                                         "cannot share memory with a runner: %s", strerror(errno));
}

static bool start_runner(rig *opened, problem *why)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return problem_set(why, PROBLEM_SYSTEM, "cannot talk to a runner: %s", strerror(errno));
    opened->line = ends[0];
    if (opened->plan->plain)
        opened->log = memfd_create("log", MFD_CLOEXEC);
    pool *memory = NULL;
    launch how = {.memory = opened->memory, .line = ends[1], .log = opened->log};
    bool prepared = prepare_launch(&how, opened->plan, &memory, why);
    sandbox_plan box = {.unconfined = opened->plan->unconfined,
                        .kept = (int[]){how.memory, how.line, how.options, how.log},
                        .kept_count = how.log < 0 ? 3 : 4,
                        .work = execute,
                        .data = &how};
    opened->started = prepared && sandbox_start(&opened->box, &box, why);
    close(how.options);
    close(ends[1]);
    pool_free(&memory);
    return opened->started;
}

static char hear(const rig *from)
{
    char byte = 0;
    return TEMP_FAILURE_RETRY(read(from->line, &byte, 1)) == 1 ? byte : '\0';
}

static bool pass_on_problem(const trial *from, problem *why)
{
    return problem_set(why, from->why.kind <= PROBLEM_SYSTEM ? from->why.kind : PROBLEM_SYSTEM,
                       "%.*s", (int)sizeof why->text - 1, from->why.text);
}

bool rig_open(rig *opened, const rig_plan *plan, problem *why)
{
    *opened = (rig){.plan = plan, .memory = -1, .line = -1, .log = -1};
    return share_memory(opened, why) && start_runner(opened, why);
}

bool rig_greet(rig *opened, problem *why)
{
    char greeting = hear(opened);
    opened->records = greeting == RUNNER_RECORDS;
    if (greeting == RUNNER_FAILED)
        return pass_on_problem(opened->shared, why);
    return greeting || problem_set(why, PROBLEM_SYSTEM, "the checker's runner did not start");
}

void rig_close(rig *opened)
{
    if (!opened->plan)
        return;
    if (opened->started) {
        shutdown(opened->line, SHUT_RDWR);
        sandbox_wait(&opened->box);
    }
    if (opened->shared)
        munmap(opened->shared, sizeof(trial));
    close(opened->memory);
    close(opened->line);
    close(opened->log);
    opened->plan = NULL;
}

static void set_out(const rig *on, const score *what, bool brief)
{
    trial *run = on->shared;
    run->recorded = on->records;
    run->has_methods = on->plan->has_methods;
    run->brief = brief;
    run->step_count = (uint32_t)what->count;
    run->status = 0;
    run->snags = run->event_count = run->file_count = 0;
    memcpy(run->steps, what->steps, what->count * sizeof *what->steps);
    memset(run->outcomes, 0, what->count * sizeof *run->outcomes);
    snprintf(run->policy, sizeof run->policy, "%s", on->policy);
    char *end = run->script;
    for (size_t i = 0; i < what->line_count; i++)
        end = stpcpy(end, what->lines[i]->text) + 1;
    *end = '\0';
}

static trace copy_events(const trial *run, size_t steps, pool **memory)
{
    size_t count = run->event_count < MOST_EVENTS ? run->event_count : MOST_EVENTS;
    event *events = pool_copy(memory, run->events, count * sizeof *events);
    size_t sound = 0;
    while (sound < count && events[sound].thread < MOST_THREADS && events[sound].step < steps &&
           events[sound].import <= MOST_IMPORTS && events[sound].kind <= EVENT_FORBIDDEN)
        sound++;
    return (trace){events, sound};
}

static void judge_ending(take *result, int status, pool **memory)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (result->snags & SNAG_DEADLOCK) {
        result->ending = TRIAL_DEADLOCKED;
        result->demise = "waits for ever";
    } else if (number == SIGPROF || number == SIGALRM || number == SIGKILL) {
        result->ending = TRIAL_HUNG;
        result->demise = "does not return in time";
    } else if (number) {
        result->ending = TRIAL_CRASHED;
        result->demise = pool_format(memory, "crashes (%s)", strsignal(number));
    } else if (result->last != NO_STEP) {
        result->ending = TRIAL_CRASHED;
        result->demise = pool_format(memory, "exits with status %d", WEXITSTATUS(status));
    }
}

static char *drain_log(int log, pool **memory)
{
    char *text = pool_array(memory, LOG_SIZE + 1, 1);
    if (pread(log, text, LOG_SIZE, 0) > 0 && ftruncate(log, 0) == 0)
        lseek(log, 0, SEEK_SET);
    return text;
}

take rig_run(rig *on, const score *what, bool brief, pool **memory)
{
    trial *run = on->shared;
    set_out(on, what, brief);
    if (!on->broken && (send(on->line, "t", 1, MSG_NOSIGNAL) != 1 || !hear(on)))
        on->broken = !problem_set(&on->why, PROBLEM_SYSTEM, "the checker's runner has gone");
    take result = {.of = what,
                   .outcomes = pool_copy(memory, run->outcomes, what->count * sizeof(outcome)),
                   .events = copy_events(run, what->count, memory),
                   .snags = run->snags,
                   .last = NO_STEP,
                   .log = on->log < 0 ? "" : drain_log(on->log, memory)};
    for (size_t i = 0; i < what->count; i++) {
        result.outcomes[i].text[OUTCOME_SIZE - 1] = '\0';
        if (result.outcomes[i].begun && !result.outcomes[i].finished)
            result.last = i;
    }
    judge_ending(&result, run->status, memory);
    if (result.snags & (SNAG_PROBLEM | SNAG_KEPT_ON_LANE))
        pass_on_problem(run, &on->why);
    return result;
}

bool rig_become(const rig_plan *plan, const char *policy, const score *what, size_t victim,
                uint64_t wrong_digest, problem *why)
{
    rig self = {.plan = plan,
                .policy = policy,
                .records = !plan->plain,
                .memory = -1,
                .line = -1,
                .log = -1};
    pool *memory = NULL;
    if (share_memory(&self, why) && self.shared) {
        set_out(&self, what, false);
        self.shared->victim = (uint16_t)victim;
        self.shared->wrong_digest = wrong_digest;
        launch how = {.memory = self.memory, .line = NO_LINE_TO_RUNNER, .log = -1};
        if (prepare_launch(&how, plan, &memory, why) && execute(&how))
            problem_set(why, PROBLEM_SYSTEM, "cannot run %s: %s", how.argv[0], strerror(errno));
    }
    pool_free(&memory);
    rig_close(&self);
    return false;
}
