/* The lock under the lane: it spins, then sleeps, and lets running threads overtake sleeping ones,
 * but only for a while.
 *
 * - Whoever sets HELD has the lock. Setting it acquires, and clearing it releases.
 * - Threads that tire of spinning queue up. Only the front one sleeps on the word, after setting
 *   SLEEPER; a release that finds SLEEPER clears it and wakes that thread.
 * - When the front one runs out of patience it sets PROMISED, and until it has the lock nobody else
 *   may take it. So each waiter gets in after a bounded wait for each that is ahead of it. */
#ifndef LW_ADAPTERS_LOCK_H
#define LW_ADAPTERS_LOCK_H

#include "adapters/queue.h"
#include "platform/system.h"

enum { LW_LOCK_HELD = 1, LW_LOCK_SLEEPER = 2, LW_LOCK_PROMISED = 4 };

typedef struct lw_lock {
    _Atomic uint32_t word;
    lw_queue queue;
} lw_lock;

/* Tries for a few microseconds. */
bool lw_lock_spin(lw_lock *lock);

/* Waits in the queue; at its front, lets others overtake for `patience`. False at the deadline. */
bool lw_lock_wait(lw_lock *lock, lw_nanoseconds patience, lw_wait *wait);

void lw_lock_wake(lw_lock *lock);

static inline bool lw_lock_try(lw_lock *lock)
{
    uint32_t unheld = 0;
    return atomic_compare_exchange_strong_explicit(&lock->word, &unheld, LW_LOCK_HELD,
                                                   memory_order_acquire, memory_order_relaxed);
}

static inline void lw_lock_release(lw_lock *lock)
{
    if (atomic_fetch_sub_explicit(&lock->word, LW_LOCK_HELD, memory_order_release) &
        LW_LOCK_SLEEPER)
        lw_lock_wake(lock);
}

#endif
