#include "bench/suites/traffic.h"

#include "bench/programs/work.h"
#include "bench/suites/suite.h"

#include <nsync_mu.h>
#include <pthread.h>

static alignas(64) pthread_mutex_t pthread_peer = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static alignas(64) nsync_mu nsync_peer = NSYNC_MU_INIT;

const char *guard_name(guard which)
{
    static const char *const names[] = {[GUARD_LANE] = "lane",
                                        [GUARD_PTHREAD] = "pthread",
                                        [GUARD_NSYNC] = "nsync",
                                        [GUARD_NONE] = "reentrant"};
    return names[which];
}

uint64_t steps_for(double nanoseconds)
{
    enum { TRIES = 20, STEPS = 200000 };
    static double step; /* the least that one has been seen to take */
    for (int attempt = step > 0 ? TRIES : 0; attempt < TRIES; attempt++) {
        double start = now();
        work(STEPS, 3);
        double taken = (now() - start) / STEPS;
        if (attempt == 0 || taken < step)
            step = taken;
    }
    return (uint64_t)(nanoseconds / step);
}

void traffic_open(fixture *opened, const traffic *kind, size_t thread)
{
    static const char *const procedures[2][2] = {{"bench.add_reentrant", "bench.add_legacy"},
                                                 {"bench.toil_reentrant", "bench.toil_legacy"}};
    const char *procedure = procedures[kind->call_steps > 0][kind->guard == GUARD_LANE];
    if (kind->plugins)
        fixture_open_from(opened, kind->plugins[thread], procedure);
    else
        fixture_open(opened, procedure);
    if (kind->call_steps)
        lw_set_int(opened->argv[0], (int64_t)kind->call_steps);
    fixture_check(opened, 2, LW_OK);
}

static inline __attribute__((always_inline)) void call_under(guard which, fixture *opened)
{
    if (which == GUARD_PTHREAD)
        pthread_mutex_lock(&pthread_peer);
    if (which == GUARD_NSYNC)
        nsync_mu_lock(&nsync_peer);
    lw_call(opened->proc, 2, opened->argv, opened->result);
    if (which == GUARD_NSYNC)
        nsync_mu_unlock(&nsync_peer);
    if (which == GUARD_PTHREAD)
        pthread_mutex_unlock(&pthread_peer);
}

void traffic_call(fixture *opened, const traffic *kind)
{
    call_under(kind->guard, opened);
}

static inline __attribute__((always_inline)) void keep_calling(guard which, fixture *opened,
                                                               uint64_t gap_steps, member *self)
{
    uint64_t product = 3;
    for (uint64_t calls = 0; member_goes_on(self, calls); calls++) {
        call_under(which, opened);
        if (__builtin_expect(gap_steps > 0, false))
            product = work(gap_steps, product);
    }
}

TIMED void make_traffic(member *self)
{
    const traffic *kind = self->argument;
    fixture opened;
    traffic_open(&opened, kind, self->index);
    member_ready(self);
    /* A loop for each, so that none pays for telling them apart. */
    if (kind->guard == GUARD_PTHREAD)
        keep_calling(GUARD_PTHREAD, &opened, kind->gap_steps, self);
    else if (kind->guard == GUARD_NSYNC)
        keep_calling(GUARD_NSYNC, &opened, kind->gap_steps, self);
    else
        keep_calling(GUARD_NONE, &opened, kind->gap_steps, self);
    fixture_close(&opened);
}
