/* adapters/lane.h and adapters/lane.c, function by function, under threads that call for ever.
 *
 * Everything that pace.h, streak.h and the clock decide is a free choice here: any thread may be
 * delayed anywhere, may reserve the lane after any call, and may find the barrier refused.
 *
 * Lanes share none of this state, so one stands for all. How cycles are found is not modelled. */

/* Defining one of these as 0 breaks the protocol, to show that the checks can fail. */
#ifndef FORCES_BARRIER
#define FORCES_BARRIER 1
#endif
#ifndef WAKES_REVOKER
#define WAKES_REVOKER 1
#endif
#ifndef KEEPS_PROMISES
#define KEEPS_PROMISES 1
#endif

#include "machine.pml"
#include "lock.pml"

#define UNRESERVED 0
#define RESERVED 1
#define REVOKED 2
#define AWAITED 3
byte reservation[THREADS];

#define NOBODY THREADS
byte reserved = NOBODY;

inline surrender()
{
    if
    :: reservation[me] == UNRESERVED
    :: else ->
        if
        :: d_step { reservation[me] != AWAITED -> drain(me); reservation[me] = UNRESERVED }
        :: d_step { reservation[me] == AWAITED -> drain(me); reservation[me] = UNRESERVED };
           if
           :: WAKES_REVOKER -> wake(RESERVATION_OF(me))
           :: else
           fi
        fi
    fi
}

#define has_answered (reservation[reserved] == UNRESERVED)

inline mark(from, to)
{
    d_step { reservation[reserved] = (reservation[reserved] == from -> to : reservation[reserved]) }
}

inline force_barrier()
{
    if
    :: d_step {
           if
           :: FORCES_BARRIER -> drain(reserved)
           :: else
           fi;
           fenced = true
       }
    :: skip /* the system refuses */
    fi
}

inline await_answer()
{
    mark(REVOKED, AWAITED);
    do
    :: sleep_on(RESERVATION_OF(reserved), reservation[reserved] == AWAITED, !fenced);
       if
       :: failed || has_answered -> break
       :: else
       fi;
       if
       :: !fenced && depth_in_memory[reserved] == 0 -> break
       :: else
       fi
    od;
    failed = !has_answered
}

inline see_off()
{
    mark(RESERVED, REVOKED);
    if
    :: has_answered /* promptly */
    :: force_barrier();
       if
       :: fenced && depth_in_memory[reserved] == 0
       :: else -> await_answer()
       fi;
       fenced = false
    fi
}

inline enter_locked()
{
    surrender();
    lock_acquire();
    if
    :: failed -> store_depth(0)
    :: else ->
        if
        :: reserved != NOBODY && !has_answered -> see_off()
        :: else
        fi;
        if
        :: failed -> lock_release(); store_depth(0)
        :: else -> d_step { reserved = NOBODY; holds_lock = true }
        fi
    fi
}

inline leave_locked()
{
    if
    :: !holds_lock -> surrender()
    :: atomic {
           holds_lock -> holds_lock = false;
           if
           :: reservation[me] = RESERVED; reserved = me
           :: skip
           fi
       };
       lock_release()
    fi
}

byte occupants;
bool first_thread_waits;

/* A nested call changes the depth, and does nothing else whatever it reads. That can matter only
 * to a buffer with room for both of its stores. */
inline run_plugin()
{
    d_step { occupants++; assert(occupants == 1) }
    if
    :: BUFFER > 1 -> store_depth(2); store_depth(1)
    :: skip
    fi;
    occupants--
}

inline call()
{
    atomic { store_depth(1); first_thread_waits = first_thread_waits || me == 0 }
    if
    :: reservation[me] == RESERVED
    :: else -> enter_locked()
    fi;
    first_thread_waits = first_thread_waits && me != 0;
    if
    :: atomic { failed -> failed = false }
    :: else ->
        run_plugin();
        store_depth(0);
        if
        :: reservation[me] == RESERVED
        :: else -> leave_locked()
        fi
    fi
}

active [THREADS] proctype caller()
{
    bool holds_lock, failed, fenced, is_patient, was_front;
    byte other;
    do
    :: call()
    :: surrender() /* the thread ends, and another takes its seat */
    :: break /* it stays away for good, reserved or not */
    od;
end:
    false
}

init
{
    byte thread;
    atomic {
        for (thread : 0 .. THREADS - 1) {
            run processor(thread)
        }
    }
}

/* The threads are alike, so what holds for one holds for each. */
#ifdef PROGRESS
ltl every_wait_ends { [] (first_thread_waits -> <> !first_thread_waits) }
#endif
