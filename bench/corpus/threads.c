/* What Helgrind and ThreadSanitizer watch: `corpus_threads COUNT CALLS PLUGIN...`.
 *
 * Two real threads, with a VM each, go round the file of calls until each has made them all, and at
 * least COUNT. Meanwhile a third creates and destroys VMs. Once they have started, nothing here
 * orders their reentrant or session calls. */
#include "stress/calls/call.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLERS = 2, PASSING_VMS = 4, EXIT_BROKEN = 2 };

typedef struct caller {
    scope where;
    call *bound;    /* one for each line */
    size_t running; /* the line */
    bool nested;
    pthread_t thread;
} caller;

static script calls;
static size_t least_calls;
static pthread_barrier_t start;

/* Neither tool knows the lane for a lock, so legacy calls take one that they do know. */
static pthread_mutex_t visible_lane = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void require(bool done, const char *otherwise)
{
    if (!done) {
        fprintf(stderr, "%s\n", otherwise);
        exit(EXIT_BROKEN);
    }
}

static void make(const call *bound)
{
    bool legacy = lw_describe(bound->proc)->policy == LW_LEGACY;
    if (legacy)
        pthread_mutex_lock(&visible_lane);
    call_make(bound);
    if (legacy)
        pthread_mutex_unlock(&visible_lane);
}

/* A callback re-enters the plugin, one level deep. */
static void make_nested(void *data)
{
    caller *self = data;
    if (self->nested)
        return;
    self->nested = true;
    make(&self->bound[(self->running + 1) % calls.count]);
    self->nested = false;
}

static void *make_all(void *data)
{
    caller *self = data;
    pthread_barrier_wait(&start);
    for (size_t made = 0; made < least_calls || made < calls.count; made++) {
        self->running = made % calls.count;
        if (made < calls.count || !calls.lines[self->running].setup)
            make(&self->bound[self->running]);
        /* Valgrind runs one thread at a time, and would otherwise let this one finish first. */
        sched_yield();
    }
    return NULL;
}

static void open_caller(caller *self, words paths)
{
    problem why;
    require(scope_open(&self->where, paths, NULL, &why), why.text);
    self->where.on_callback = make_nested;
    self->where.callback_data = self;
    self->bound = calloc(calls.count, sizeof *self->bound);
    require(self->bound, "out of memory");
    for (size_t i = 0; i < calls.count; i++)
        require(call_bind_line(self->bound, &self->where, &calls, i, &why), why.text);
    require(pthread_create(&self->thread, NULL, make_all, self) == 0, "cannot start a thread");
}

static void close_caller(caller *self)
{
    for (size_t i = 0; i < calls.count; i++)
        call_release(&self->bound[i]);
    free(self->bound);
    scope_close(&self->where);
}

static void open_and_close_vm(words paths)
{
    scope passing;
    problem why;
    require(scope_open(&passing, paths, NULL, &why), why.text);
    sched_yield();
    scope_close(&passing);
}

int main(int argc, char **argv)
{
    require(argc > 3, "usage: corpus_threads COUNT CALLS PLUGIN...");
    const words paths = {argv + 3, (size_t)argc - 3};
    least_calls = strtoul(argv[1], NULL, 10);
    problem why;
    require(script_read(&calls, argv[2], &why), why.text);
    require(calls.count > 0, "the file has no calls");

    caller callers[CALLERS] = {0};
    pthread_barrier_init(&start, NULL, CALLERS + 1);
    for (size_t i = 0; i < CALLERS; i++)
        open_caller(&callers[i], paths);
    pthread_barrier_wait(&start);
    for (size_t i = 0; i < PASSING_VMS; i++)
        open_and_close_vm(paths);
    for (size_t i = 0; i < CALLERS; i++)
        pthread_join(callers[i].thread, NULL);
    for (size_t i = 0; i < CALLERS; i++)
        close_caller(&callers[i]);
    script_free(&calls);
    return EXIT_SUCCESS;
}
