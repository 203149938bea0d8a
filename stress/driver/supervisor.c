#include "stress/driver/supervisor.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* In seconds. */
static const double tick = 0.01;
static const double grace = 1;          /* for calls in progress, once it is time to stop */
static const double least_patience = 3; /* with a trial in which nothing completes */
static const double most_patience = 60;

/* Counted in ticks rather than read from the clock, so that being suspended is not a hang. */
typedef struct watchdog {
    uint64_t beats;
    double silent;
    double overdue;
    bool interrupted;
} watchdog;

stress_progress trial_progress(const trial *run)
{
    const board *shared = run->shared;
    stress_progress now = {.control = run->repeat, .phase = PEEK(shared->phase)};
    double began = PEEK(shared->began);
    double ended = PEEK(shared->ended);
    if (began > 0)
        now.seconds = (ended > 0 ? ended : clock_seconds()) - began;
    for (size_t i = 0; i < run->plan->calls.count; i++) {
        now.calls += PEEK(shared->calls[i].made);
        now.differences += PEEK(shared->calls[i].differences);
    }
    return now;
}

static uint64_t count_beats(const trial *run)
{
    uint64_t beats = 0;
    for (size_t i = 0; i < run->plan->vms; i++)
        beats += PEEK(run->shared->workers[i].beats);
    return beats;
}

/* How long the calls in progress might fairly take, if each had to wait for all the others. */
static double backlog(const trial *run)
{
    return PEEK(run->shared->slowest) * (double)(run->repeat ? 1 : run->plan->vms);
}

static double patience(const trial *run, stress_phase phase)
{
    if (phase == PHASE_RUNNING)
        return least_patience + backlog(run);
    return fmin(fmax(run->plan->seconds, least_patience), most_patience);
}

/* ENDED_WELL while the trial may go on. */
static ending_kind check(const trial *run, watchdog *dog)
{
    stress_progress now = trial_progress(run);
    if (!run->plan->watch(&now)) {
        dog->interrupted = true;
        POST(run->shared->stop, true);
    }

    uint64_t beats = count_beats(run);
    dog->silent = beats == dog->beats ? dog->silent + tick : 0;
    dog->beats = beats;
    if (dog->silent > patience(run, now.phase))
        return ENDED_HANG;

    bool late = !run->repeat && now.phase == PHASE_RUNNING && now.seconds > run->plan->seconds;
    if (dog->interrupted || (late && backlog(run) > grace))
        dog->overdue += tick;
    return dog->overdue > grace ? ENDED_CUT_SHORT : ENDED_WELL;
}

ending ending_of(sandbox_ending worker)
{
    static const ending_kind kinds[] = {[WORKER_EXITED] = ENDED_EXIT,
                                        [WORKER_CRASHED] = ENDED_CRASH,
                                        [WORKER_TIMED_OUT] = ENDED_HANG,
                                        [WORKER_STOPPED] = ENDED_HANG};
    return (ending){kinds[worker.fate], worker.number, PHASE_SURVEY};
}

static ending how_it_ended(const board *shared, ending_kind killed_for, sandbox_ending child)
{
    ending end = ending_of(child);
    end.phase = PEEK(shared->phase);
    if (PEEK(shared->failed))
        end.kind = ENDED_FAULT;
    else if (killed_for != ENDED_WELL)
        end.kind = killed_for;
    else if (end.kind == ENDED_EXIT && end.number == 0 && end.phase == PHASE_DONE)
        end.kind = ENDED_WELL;
    return end;
}

/* Each thread's stack and heap are address space on top of what the plugin may use. */
static int work_in_sandbox(void *data)
{
    enum { MEMORY_FOR_A_THREAD = 32 << 20 };
    trial *run = data;
    problem why;
    sandbox_limits limits = {.memory = SANDBOX_MEMORY + run->plan->vms * MEMORY_FOR_A_THREAD};
    mallopt(M_ARENA_MAX, 8);
    if (sandbox_enter(limits, &why) &&
        sandbox_locate_all(run->plan->paths, &run->plan->options, &why) &&
        sandbox_move_to_scratch(&why))
        trial_run(run);
    else
        board_fail(run->shared, &why);
    exit(EXIT_SUCCESS);
}

static _Noreturn void work_unconfined(trial *run, pid_t parent)
{
    /* Ctrl-C reaches both processes; stopping is the supervisor's to arrange. */
    signal(SIGINT, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _Exit(EXIT_FAILURE);
    trial_run(run);
    exit(EXIT_SUCCESS);
}

/* The trial's process: a plain child, or if `pid` is 0 a sandbox's worker. */
typedef struct child {
    pid_t pid;
    sandbox box;
} child;

static bool start_child(trial *run, child *started, problem *why)
{
    if (run->plan->confinement != CONFINED_NOT) {
        sandbox_plan worker = {.unconfined = run->plan->confinement == CONFINED_LOOSELY,
                               .audible = !run->repeat,
                               .work = work_in_sandbox,
                               .data = run};
        return sandbox_start(&started->box, &worker, why);
    }
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the child would leave no status */
    fflush(NULL);
    pid_t parent = getpid();
    started->pid = fork();
    if (started->pid == 0)
        work_unconfined(run, parent);
    return started->pid > 0 ||
           problem_set(why, PROBLEM_SYSTEM, "cannot start a process: %s", strerror(errno));
}

static bool ends_within_a_tick(child *running, sandbox_ending *end)
{
    struct pollfd news = {.fd = running->pid ? -1 : running->box.news, .events = POLLIN};
    if (poll(&news, 1, (int)(tick * 1000)) > 0) {
        *end = sandbox_wait(&running->box);
        return true;
    }
    int status = 0;
    if (!running->pid || waitpid(running->pid, &status, WNOHANG) == 0)
        return false;
    *end = WIFSIGNALED(status) ? (sandbox_ending){WORKER_CRASHED, WTERMSIG(status)}
                               : (sandbox_ending){WORKER_EXITED, WEXITSTATUS(status)};
    return true;
}

static void stop_child(const child *running)
{
    if (running->pid)
        kill(running->pid, SIGKILL);
    else
        sandbox_stop(&running->box);
}

bool supervise(trial *run, ending *end, bool *interrupted, problem *why)
{
    child running = {0};
    if (!start_child(run, &running, why))
        return false;

    watchdog dog = {0};
    ending_kind killed_for = ENDED_WELL;
    sandbox_ending fate;
    while (!ends_within_a_tick(&running, &fate))
        if (killed_for == ENDED_WELL && (killed_for = check(run, &dog)) != ENDED_WELL)
            stop_child(&running);
    *end = how_it_ended(run->shared, killed_for, fate);
    *interrupted = dog.interrupted;
    return true;
}
