#include "platform/system.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* From <linux/futex.h> and <linux/membarrier.h>, which a musl toolchain need not have. */
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };
enum { MEMBARRIER_PRIVATE_EXPEDITED = 8, MEMBARRIER_REGISTER_PRIVATE_EXPEDITED = 16 };

static const lw_nanoseconds SECOND = 1000 * LW_MILLISECOND;

static atomic_bool membarrier_works;

static lw_nanoseconds read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (lw_nanoseconds)now.tv_sec * SECOND + (lw_nanoseconds)now.tv_nsec;
}

lw_nanoseconds lw_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

lw_nanoseconds lw_now_roughly(void)
{
    return read_clock(CLOCK_MONOTONIC_COARSE);
}

pid_t lw_thread_id(void)
{
    return gettid();
}

/* Leaves errno alone: a host may be about to read what its call left there. */
static void futex(_Atomic uint32_t *word, int operation, uint32_t value, struct timespec *limit)
{
    int saved = errno;
    syscall(SYS_futex, word, operation, value, limit);
    errno = saved;
}

void lw_sleep_on(_Atomic uint32_t *word, uint32_t expected, lw_nanoseconds limit)
{
    struct timespec span = {.tv_sec = (time_t)(limit / SECOND), .tv_nsec = (long)(limit % SECOND)};
    futex(word, FUTEX_WAIT_PRIVATE, expected, limit == LW_FOREVER ? NULL : &span);
}

void lw_wake(_Atomic uint32_t *word)
{
    futex(word, FUTEX_WAKE_PRIVATE, 1, NULL);
}

static bool try_membarrier(int command)
{
    bool worked = syscall(SYS_membarrier, command, 0, 0) == 0;
    atomic_store_explicit(&membarrier_works, worked, memory_order_relaxed);
    return worked;
}

static void register_for_membarrier(void)
{
    /* Plain getenv: turning it off only costs speed, and a sandbox may kill for the call. */
    const char *setting = getenv("LANEWAY_MEMBARRIER");
    if (!setting || strcmp(setting, "0") != 0)
        try_membarrier(MEMBARRIER_REGISTER_PRIVATE_EXPEDITED);
}

void lw_barrier_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_for_membarrier);
}

bool lw_barrier_available(void)
{
    return atomic_load_explicit(&membarrier_works, memory_order_relaxed);
}

/* Runs on each processor that `thread` may use. If it was running, it has then been switched out,
 * and a context switch is a full barrier. */
static bool displace(pid_t thread)
{
    cpu_set_t ours;
    cpu_set_t theirs;
    if (sched_getaffinity(0, sizeof ours, &ours) != 0 ||
        sched_getaffinity(thread, sizeof theirs, &theirs) != 0)
        return false;

    bool visited_all = true;
    for (size_t cpu = 0; visited_all && cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &theirs))
            continue;
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        visited_all = sched_setaffinity(0, sizeof one, &one) == 0;
    }
    sched_setaffinity(0, sizeof ours, &ours);
    return visited_all;
}

bool lw_barrier_force(pid_t thread)
{
    int saved = errno;
    bool forced = (lw_barrier_available() && try_membarrier(MEMBARRIER_PRIVATE_EXPEDITED)) ||
                  displace(thread);
    errno = saved;
    return forced;
}
