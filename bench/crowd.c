#include "bench/crowd.h"

#include "bench/clock.h"
#include "bench/failure.h"
#include "bench/machine.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

/* As a part of the time that is measured. */
static const double WARM_UP = 0.2;

typedef struct runner {
    member member;
    alignas(64) pthread_t thread;
    uint64_t counted;
} runner;

struct gathering {
    member_body *body;
    sem_t ready;           /* posted by each thread before the tape, and again past it */
    pthread_rwlock_t tape; /* write-locked until all are ready */
    size_t started;
    runner runners[];
};

/* Threads that wake together can share a processor for longer than they are measured. So, if there
 * are enough, each is moved to one of its own, though not kept there. */
static void spread(size_t index, size_t count)
{
    cpu_set_t allowed;
    if (count == 1 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        count > (size_t)CPU_COUNT(&allowed))
        return;
    size_t processor = 0;
    while (!CPU_ISSET(processor, &allowed) || index-- > 0)
        processor++;
    cpu_set_t one = {0};
    CPU_SET(processor, &one);
    sched_setaffinity(0, sizeof one, &one);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

void member_ready(member *self)
{
    sem_post(&self->gathering->ready);
    pthread_rwlock_rdlock(&self->gathering->tape);
    pthread_rwlock_unlock(&self->gathering->tape);
    spread(self->index, self->gathering->started);
    sem_post(&self->gathering->ready);
}

static void *run_member(void *self)
{
    ((member *)self)->gathering->body(self);
    return NULL;
}

static int start_all(gathering *gathered, const crowd *plan)
{
    *gathered = (gathering){.body = plan->body, .tape = PTHREAD_RWLOCK_INITIALIZER};
    sem_init(&gathered->ready, 0, 0);
    int error = 0;
    pthread_rwlock_wrlock(&gathered->tape);
    while (gathered->started < plan->threads && !error) {
        runner *next = &gathered->runners[gathered->started];
        next->member =
            (member){.index = gathered->started, .argument = plan->argument, .gathering = gathered};
        error = pthread_create(&next->thread, NULL, run_member, &next->member);
        if (!error) {
            sem_wait(&gathered->ready);
            gathered->started++;
        }
    }
    pthread_rwlock_unlock(&gathered->tape);
    /* Otherwise a short run could be over before two had met. */
    for (size_t i = 0; i < gathered->started && i <= usable_processors(); i++)
        sem_wait(&gathered->ready);
    return error;
}

gathering *crowd_gather(const crowd *plan)
{
    gathering *gathered =
        aligned_alloc(alignof(gathering), sizeof *gathered + plan->threads * sizeof(runner));
    int error = gathered ? start_all(gathered, plan) : ENOMEM;
    if (!error)
        return gathered;
    problem why;
    problem_set(&why, PROBLEM_SYSTEM, "cannot start a thread: %s", strerror(error));
    case_failed(&why);
    crowd_disperse(gathered);
    return NULL;
}

void crowd_disperse(gathering *gathered)
{
    if (!gathered)
        return;
    for (size_t i = 0; i < gathered->started; i++)
        atomic_store_explicit(&gathered->runners[i].member.stop, true, memory_order_relaxed);
    for (size_t i = 0; i < gathered->started; i++)
        pthread_join(gathered->runners[i].thread, NULL);
    sem_destroy(&gathered->ready);
    free(gathered);
}

static uint64_t calls_of(runner *counted)
{
    return atomic_load_explicit(&counted->member.calls, memory_order_relaxed);
}

static void measure(bench_state *state, const crowd *plan, runner *runners)
{
    sleep_for(plan->seconds * WARM_UP);
    double start = now();
    for (size_t i = 0; i < plan->threads; i++)
        runners[i].counted = calls_of(&runners[i]);

    uint64_t total = 0;
    uint64_t least = UINT64_MAX;
    /* A slow call can outlast the time set. */
    while (total == 0) {
        if (plan->meanwhile)
            plan->meanwhile(state, plan);
        else
            sleep_for(plan->seconds);
        least = UINT64_MAX;
        for (size_t i = 0; i < plan->threads; i++) {
            uint64_t calls = calls_of(&runners[i]) - runners[i].counted;
            total += calls;
            least = calls < least ? calls : least;
        }
    }
    bench_note(state, "ns", (now() - start) / (double)total);
    bench_note(state, "share", (double)(least * plan->threads) / (double)total);
}

void run_crowd(bench_state *state, const void *plan)
{
    gathering *gathered = crowd_gather(plan);
    bench_start(state);
    if (gathered)
        measure(state, plan, gathered->runners);
    bench_stop(state);
    crowd_disperse(gathered);
}
