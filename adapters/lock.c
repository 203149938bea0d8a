#include "adapters/lock.h"

/* About what sleeping and being woken would cost. */
static const lw_nanoseconds SPIN_TIME = 3 * LW_MICROSECOND;

/* The clock is slower than a short critical section, so it is read only this often. */
enum { LOOKS_PER_CLOCK_READING = 16 };

/* Takes the lock if none of the `obstacles` is set. */
static bool take(lw_lock *lock, uint32_t obstacles)
{
    uint32_t word = atomic_load_explicit(&lock->word, memory_order_relaxed);
    return !(word & obstacles) &&
           atomic_compare_exchange_strong_explicit(
               &lock->word, &word, (word | LW_LOCK_HELD) & ~(uint32_t)LW_LOCK_PROMISED,
               memory_order_acquire, memory_order_relaxed);
}

static bool spin(lw_lock *lock, uint32_t obstacles)
{
    lw_nanoseconds deadline = 0;
    for (;;) {
        for (int look = 0; look < LOOKS_PER_CLOCK_READING; look++) {
            if (take(lock, obstacles))
                return true;
            lw_relax();
        }
        lw_nanoseconds now = lw_now();
        if (!deadline)
            deadline = now + SPIN_TIME;
        else if (now >= deadline)
            return false;
    }
}

bool lw_lock_spin(lw_lock *lock)
{
    return spin(lock, LW_LOCK_HELD | LW_LOCK_PROMISED);
}

static bool take_from_front(lw_lock *lock, lw_nanoseconds patience, lw_wait *wait)
{
    lw_nanoseconds patience_ends = lw_now() + patience;
    for (;;) {
        if (lw_now() >= patience_ends)
            atomic_fetch_or_explicit(&lock->word, LW_LOCK_PROMISED, memory_order_relaxed);
        /* Only the front of the queue makes promises, so any promise is this thread's. */
        if (spin(lock, LW_LOCK_HELD))
            return true;
        uint32_t word =
            atomic_fetch_or_explicit(&lock->word, LW_LOCK_SLEEPER, memory_order_relaxed);
        if ((word & LW_LOCK_HELD) &&
            !lw_wait_sleep(wait, &lock->word, word | LW_LOCK_SLEEPER, LW_FOREVER)) {
            atomic_fetch_and_explicit(&lock->word, ~(uint32_t)LW_LOCK_PROMISED,
                                      memory_order_relaxed);
            return false;
        }
    }
}

bool lw_lock_wait(lw_lock *lock, lw_nanoseconds patience, lw_wait *wait)
{
    lw_place place;
    if (!lw_queue_join(&lock->queue, &place, wait))
        return false;
    bool taken = take_from_front(lock, patience, wait);
    lw_queue_leave(&lock->queue, &place);
    return taken;
}

void lw_lock_wake(lw_lock *lock)
{
    atomic_fetch_and_explicit(&lock->word, ~(uint32_t)LW_LOCK_SLEEPER, memory_order_relaxed);
    lw_wake(&lock->word);
}
