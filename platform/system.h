/* All that the lane needs from the operating system and the processor. linux.c supplies it. */
#ifndef LW_PLATFORM_SYSTEM_H
#define LW_PLATFORM_SYSTEM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef uint64_t lw_nanoseconds;

#define LW_MICROSECOND ((lw_nanoseconds)1000)
#define LW_MILLISECOND ((lw_nanoseconds)1000000)
#define LW_FOREVER UINT64_MAX

lw_nanoseconds lw_now(void);

/* Cheaper than lw_now, and up to a few milliseconds behind it. */
lw_nanoseconds lw_now_roughly(void);

pid_t lw_thread_id(void);

/* Sleeps while `*word` is `expected`, for at most `limit`. It may return early, and is not a
 * cancellation point. */
void lw_sleep_on(_Atomic uint32_t *word, uint32_t expected, lw_nanoseconds limit);

/* Wakes a thread that sleeps on `word`. The word need no longer exist. */
void lw_wake(_Atomic uint32_t *word);

/* Asks the kernel for cheap barriers, once. That takes microseconds while the process has one
 * thread and milliseconds later, so it is done as early as the host calls Laneway. */
void lw_barrier_prepare(void);

/* Whether lw_barrier_force is expected to be cheap. */
bool lw_barrier_available(void);

/* Makes `thread` pass a full memory barrier, wherever it is. False if the system refuses. */
bool lw_barrier_force(pid_t thread);

static inline lw_nanoseconds lw_least(lw_nanoseconds one, lw_nanoseconds other)
{
    return one < other ? one : other;
}

/* One step of a busy wait. */
static inline void lw_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
