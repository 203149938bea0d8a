/* adapters/queue.c and adapters/lock.c. What the queue does under its mutex is one step. */

chan queue = [THREADS] of { byte };
#define at_front(thread) queue ? [eval(thread)]

inline queue_leave()
{
    d_step {
        drain(me);
        was_front = at_front(me);
        queue ?? eval(me);
        if
        :: was_front && len(queue) > 0 -> queue ? <other>
        :: else -> was_front = false
        fi
    }
    if
    :: atomic { was_front -> wake(PLACE_OF(other)); was_front = false; other = 0 }
    :: else
    fi
}

inline queue_join()
{
    d_step { drain(me); queue ! me }
    do
    :: at_front(me) -> break
    :: !(at_front(me)) ->
        sleep_on(PLACE_OF(me), !(at_front(me)), false);
        if
        :: failed -> queue_leave(); break
        :: else
        fi
    od
}

bool held, has_sleeper, promised;

/* `take`, as a guard. */
inline take(is_obstructed)
{
    d_step { !(is_obstructed) -> drain(me); held = true; promised = false }
}

inline take_from_front()
{
    do
    :: if
       :: d_step { drain(me); promised = KEEPS_PROMISES }
       :: atomic { is_patient -> is_patient = false }
       fi;
       if
       :: take(held); break
       :: held
       fi;
       /* Nobody else changes `promised` meanwhile, so the futex need not compare it. */
       if
       :: d_step { held -> drain(me); has_sleeper = true };
          sleep_on(LOCK_WORD, held && has_sleeper, false)
       :: d_step { !held -> drain(me); has_sleeper = true }
       fi;
       if
       :: atomic { failed -> promised = false }; break
       :: else
       fi
    od;
    is_patient = false
}

/* lw_lock_try and lw_lock_spin, which may give up for any reason; then lw_lock_wait. */
inline lock_acquire()
{
    if
    :: take(held || promised)
    :: queue_join();
       if
       :: atomic { !failed -> is_patient = true }; take_from_front(); queue_leave()
       :: else
       fi
    fi
}

inline lock_release()
{
    if
    :: d_step { !has_sleeper -> drain(me); held = false }
    :: d_step { has_sleeper -> drain(me); held = false };
       has_sleeper = false;
       wake(LOCK_WORD)
    fi
}
