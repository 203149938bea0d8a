#include "bench/procedure/spell.h"

#include "bench/procedure/workshop.h"
#include "stress/sandbox/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Address space for a thread's stack and its heap. */
static const size_t THREAD_MEMORY = (size_t)160 << 20;

typedef struct shared {
    spell result;
    bool finished;
} shared;

typedef struct worker {
    const spell_plan *plan;
    lw_load_options options;
    shared *board;
} worker;

static int work(void *data)
{
    worker *job = data;
    const spell_plan *plan = job->plan;
    spell *result = &job->board->result;
    sandbox_limits limits = {.memory = SANDBOX_MEMORY + plan->threads * THREAD_MEMORY};
    unsetenv("LANEWAY_POLICY");
    if (!sandbox_enter(limits, &result->why))
        result->fate = BENCH_FAILED;
    else
        result->fate = workshop_run(plan, &job->options, result);
    fflush(stdout);
    job->board->finished = true;
    return EXIT_SUCCESS;
}

static bool supervise(worker *job, problem *why)
{
    sandbox_plan plan = {.unconfined = true,
                         .audible = !job->plan->known,
                         .seconds = job->plan->patience,
                         .work = work,
                         .data = job};
    sandbox box;
    if (!sandbox_start(&box, &plan, why))
        return false;
    sandbox_ending ending = sandbox_wait(&box);
    if (job->board->finished)
        return true;
    if (ending.fate == WORKER_CRASHED)
        return problem_set(why, PROBLEM_PLUGIN, "crashed (%s)", strsignal(ending.number));
    if (ending.fate == WORKER_TIMED_OUT)
        return problem_set(why, PROBLEM_PLUGIN, "hung (%.0f s)", plan.seconds);
    if (ending.fate == WORKER_EXITED)
        return problem_set(why, PROBLEM_PLUGIN, "ended the process (status %d)", ending.number);
    return problem_set(why, PROBLEM_SYSTEM, "the process that measures was stopped");
}

static bool can_be_a_target(const char *name)
{
    return !strpbrk(name, ",=");
}

static const char *target_for(const spell_plan *plan)
{
    bool by_name = plan->under->policy != LW_PRIVATE && can_be_a_target(plan->known->name);
    return by_name ? plan->known->name : basename(plan->question->path);
}

/* The caller frees it; NULL if memory is short. */
static char *override_for(const spell_plan *plan)
{
    lw_policy policy = plan->under->policy;
    const char *name = policy == LW_SESSION ? lw_policy_name(LW_REENTRANT) : plan->under->name;
    char *override;
    return asprintf(&override, "%s=%s", target_for(plan), name) < 0 ? NULL : override;
}

void spell_run(const spell_plan *plan, spell *result)
{
    *result = (spell){.fate = BENCH_FAILED};
    if (plan->known && !can_be_a_target(target_for(plan))) {
        result->fate = BENCH_REFUSED;
        problem_set(&result->why, PROBLEM_USAGE,
                    "an override cannot name %s, which has a comma or an equals sign",
                    target_for(plan));
        return;
    }
    worker job = {plan, .options = plan->question->options};
    job.options.policy = plan->known ? override_for(plan) : NULL;
    job.board =
        mmap(NULL, sizeof(shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if ((plan->known && !job.options.policy) || job.board == MAP_FAILED)
        problem_no_memory(&result->why);
    else if (supervise(&job, &result->why))
        *result = job.board->result;
    if (job.board != MAP_FAILED)
        munmap(job.board, sizeof(shared));
    free((char *)job.options.policy);
}
