/* The gate: what a call does on its way in and out under each policy.
 *
 * Exclusion and session entry are separate, and an adapter is a set of the two. A caller that is
 * compiled once for each passes it as a constant, and pays only for what that adapter does. */
#ifndef LW_ADAPTERS_GATE_H
#define LW_ADAPTERS_GATE_H

#include "adapters/lanes.h"
#include "adapters/thread.h"
#include "sessions/session.h"

#include <laneway/gate.h>
#include <laneway/unwind.h>

typedef enum lw_adapter {
    LW_AT_ONCE = 0,
    LW_ON_LANE = 1,
    LW_IN_SESSION = 2,
    LW_BY_NAME = 4, /* the lane is not the process-wide one, so the seat must be looked up */
    LW_ON_NAMED_LANE = LW_ON_LANE | LW_BY_NAME
} lw_adapter;

struct lw_gate {
    lw_adapter adapter;
    lw_lane *lane;           /* NULL without LW_ON_LANE */
    lw_session *session;     /* entered with LW_IN_SESSION */
    const lw_tenant *tenant; /* tidies the frame of a call that is unwound; or NULL */
    void *owner;             /* for the tenant */
    const char *name;
    _Atomic(lw_account *) account; /* NULL until a call has been watched */
};

/* Enters a gate that lasts as long as its frame, for Laneway's own work. `lane` may be NULL. */
lw_status lw_lane_visit(lw_lane *lane, const lw_tenant *tenant, const char *name);

/* lw_gate_take for a call that is watched, and the end of the watch. */
lw_status lw_watch_take(lw_frame *frame);
void lw_watch_end(lw_frame *frame);

/* Pops the innermost frame, whose call will never return and holds nothing any more. */
void lw_gate_abandon(lw_frame *frame);

/* The same for all the suspended calls of a thread that is ending, and is in no other. */
void lw_gate_abandon_suspended(void);

/* `lane` may be NULL. */
LW_INLINE lw_adapter lw_adapter_for(const lw_lane *lane, bool in_session)
{
    lw_adapter exclusion = !lane                      ? LW_AT_ONCE
                           : lane == &lw_process_lane ? LW_ON_LANE
                                                      : LW_ON_NAMED_LANE;
    return exclusion | (in_session ? LW_IN_SESSION : LW_AT_ONCE);
}

/* This thread's seat at the lane of the frame's gate; NULL if it has none yet. */
LW_INLINE lw_seat *lw_gate_seat(const lw_frame *frame, lw_adapter adapter)
{
    return adapter & LW_BY_NAME ? frame->caller->seats[frame->gate->lane->number]
                                : &frame->caller->seat;
}

LW_INLINE bool lw_is_watched(lw_adapter adapter)
{
    return lw_is_watching(adapter & LW_ON_LANE ? LW_WATCH_HOLDER | LW_WATCH_COUNTS
                                               : LW_WATCH_COUNTS);
}

/* Takes what the adapter needs, for the frame that has just been pushed. On failure nothing is
 * held. */
LW_INLINE lw_status lw_gate_take(lw_frame *frame, lw_adapter adapter)
{
    if (adapter & LW_ON_LANE) {
        lw_seat *seat = lw_gate_seat(frame, adapter);
        if ((adapter & LW_BY_NAME) && LW_UNLIKELY(!seat) &&
            !(seat = lw_thread_sit(frame->gate->lane)))
            return LW_NO_MEMORY;
        lw_status status = lw_lane_enter(seat);
        if (LW_UNLIKELY(status != LW_OK))
            return status;
    }
    if ((adapter & LW_IN_SESSION) &&
        LW_UNLIKELY(!lw_session_enter(frame->gate->session, &frame->cookie))) {
        if (adapter & LW_ON_LANE)
            lw_lane_leave(lw_gate_seat(frame, adapter));
        return LW_SESSION_REFUSED;
    }
    return LW_OK;
}

/* Gives back what lw_gate_take took. */
LW_INLINE void lw_gate_give_back(lw_frame *frame, lw_adapter adapter)
{
    if (adapter & LW_IN_SESSION)
        frame->gate->session->leave(frame->cookie);
    if (adapter & LW_ON_LANE)
        lw_lane_leave(lw_gate_seat(frame, adapter));
}

/* The same two for any gate, watched or not. */
LW_INLINE lw_status lw_gate_take_any(lw_frame *frame)
{
    lw_adapter adapter = frame->gate->adapter;
    return LW_UNLIKELY(lw_is_watched(adapter)) ? lw_watch_take(frame)
                                               : lw_gate_take(frame, adapter);
}

LW_INLINE void lw_gate_give_back_any(lw_frame *frame)
{
    if (LW_UNLIKELY(frame->watch.account))
        lw_watch_end(frame);
    lw_gate_give_back(frame, frame->gate->adapter);
}

/* As a variable's LW_CLEANUP, leaves that frame and all inside it, unless the variable is NULL. */
LW_INLINE void lw_unwind_frame(lw_frame *const *frame)
{
    if (*frame)
        lw_unwind_to((*frame)->depth - 1);
}

#endif
