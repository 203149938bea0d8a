#include "stress/driver/supervisor.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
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

static ending how_it_ended(const board *shared, ending_kind killed_for, int status)
{
    ending end = {.kind = killed_for, .phase = PEEK(shared->phase)};
    if (PEEK(shared->failed)) {
        end.kind = ENDED_FAULT;
    } else if (killed_for != ENDED_WELL) {
        return end;
    } else if (WIFSIGNALED(status)) {
        end.kind = ENDED_CRASH;
        end.number = WTERMSIG(status);
    } else if (WEXITSTATUS(status) != 0 || end.phase != PHASE_DONE) {
        end.kind = ENDED_EXIT;
        end.number = WEXITSTATUS(status);
    }
    return end;
}

static _Noreturn void be_the_child(trial *run, pid_t parent)
{
    /* Ctrl-C reaches both processes; stopping is the supervisor's to arrange. */
    signal(SIGINT, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _Exit(EXIT_FAILURE);
    trial_run(run);
    exit(EXIT_SUCCESS);
}

bool supervise(trial *run, ending *end, bool *interrupted, problem *why)
{
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the child would leave no status */
    fflush(NULL);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child < 0)
        return problem_set(why, PROBLEM_SYSTEM, "cannot start a process: %s", strerror(errno));
    if (child == 0)
        be_the_child(run, parent);

    watchdog dog = {0};
    ending_kind killed_for = ENDED_WELL;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (killed_for == ENDED_WELL && (killed_for = check(run, &dog)) != ENDED_WELL)
            kill(child, SIGKILL);
        nanosleep(&(struct timespec){.tv_nsec = (long)(tick * 1e9)}, NULL);
    }
    *end = how_it_ended(run->shared, killed_for, status);
    *interrupted = dog.interrupted;
    return true;
}
