/* What the lane runs on: x86's store buffers, futexes and the forced barrier.
 *
 * Only stores to a seat's depth are buffered. The lane's other plain stores are made under a lock
 * and read under it, and the read-modify-write that releases the lock drains them. */

#define me _pid

byte depth_in_memory[THREADS];
chan store_buffer[THREADS] = [BUFFER] of { byte };

/* A processor writes its buffer to memory in order, whenever it likes. */
proctype processor(byte thread)
{
end:
    do
    :: store_buffer[thread] ? depth_in_memory[thread]
    od
}

inline store_depth(value)
{
    d_step {
        if
        :: full(store_buffer[me]) -> store_buffer[me] ? depth_in_memory[me]
        :: nfull(store_buffer[me])
        fi;
        store_buffer[me] ! value
    }
}

/* Each locked instruction does this for its own thread, and the forced barrier for another. */
inline drain(thread)
{
    do
    :: nempty(store_buffer[thread]) -> store_buffer[thread] ? depth_in_memory[thread]
    :: empty(store_buffer[thread]) -> break
    od;
    skip
}

/* The addresses of the words that threads sleep on. */
#define AWAKE 0
#define LOCK_WORD 1
#define RESERVATION_OF(thread) (2 + thread)
#define PLACE_OF(thread) (2 + THREADS + thread)

byte asleep_on[THREADS];

/* lw_wait_sleep. Any sleep may set `failed`, for a deadline or for a cycle of lanes, and any may end
 * early. But one with no limit may also last until it is woken, so a lost wake-up is a deadlock. */
inline sleep_on(address, is_as_expected, has_limit)
{
    if
    :: failed = true
    :: skip
    :: d_step { !(has_limit) && is_as_expected -> asleep_on[me] = address };
       asleep_on[me] == AWAKE
    fi
}

hidden byte sleeper, sleepers;

/* lw_wake wakes one thread, which is enough only if no word ever has two. */
inline wake(address)
{
    d_step {
        sleepers = 0;
        for (sleeper : 0 .. THREADS - 1) {
            if
            :: asleep_on[sleeper] == address -> asleep_on[sleeper] = AWAKE; sleepers++
            :: else
            fi
        }
        assert(sleepers <= 1)
    }
}
