/* Timing. */
#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <time.h>

/* For code that is timed, so that changes elsewhere do not move it across cache lines. */
#define TIMED __attribute__((aligned(64), noinline))

/* In nanoseconds, as is the next. */
static inline double time_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static inline double now(void)
{
    return time_on(CLOCK_MONOTONIC);
}

static inline void sleep_for(double seconds)
{
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

#endif
