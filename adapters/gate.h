/* The gate: what a call does on its way in and out under each policy.
 *
 * Exclusion and session entry are separate, which makes four adapters. A caller that is compiled
 * once for each passes it as a constant, and pays only for what that adapter does. */
#ifndef LW_ADAPTERS_GATE_H
#define LW_ADAPTERS_GATE_H

#include "adapters/lane.h"
#include "sessions/frames.h"
#include "sessions/session.h"

#include <laneway/gate.h>

typedef enum lw_adapter {
    LW_AT_ONCE = 0,
    LW_ON_LANE = 1,
    LW_IN_SESSION = 2,
    LW_ON_LANE_IN_SESSION = LW_ON_LANE | LW_IN_SESSION
} lw_adapter;

struct lw_gate {
    lw_adapter adapter;
    lw_session *session;     /* entered with LW_IN_SESSION */
    const lw_tenant *tenant; /* tidies the frame of a call that is unwound; or NULL */
    void *owner;             /* for the tenant */
};

/* Makes lw_top->inner, which is NULL, first giving the thread a stack and a seat if need be. */
lw_status lw_thread_deepen(void);

/* Makes sure that there is a frame for this thread's next call. */
LW_INLINE lw_status lw_gate_prepare(void)
{
    return LW_LIKELY(lw_top->inner) ? LW_OK : lw_thread_deepen();
}

/* Takes what the adapter needs, for the frame that has just been pushed. On failure nothing is
 * held. */
LW_INLINE lw_status lw_gate_take(lw_frame *frame, lw_adapter adapter)
{
    if (adapter & LW_ON_LANE) {
        lw_status status = lw_lane_enter(frame->seat);
        if (LW_UNLIKELY(status != LW_OK))
            return status;
    }
    if ((adapter & LW_IN_SESSION) &&
        LW_UNLIKELY(!lw_session_enter(frame->gate->session, &frame->cookie))) {
        if (adapter & LW_ON_LANE)
            lw_lane_leave(frame->seat);
        return LW_NO_SESSION;
    }
    return LW_OK;
}

/* Gives back what lw_gate_take took. */
LW_INLINE void lw_gate_give_back(lw_frame *frame, lw_adapter adapter)
{
    if (adapter & LW_IN_SESSION)
        frame->gate->session->leave(frame->cookie);
    if (adapter & LW_ON_LANE)
        lw_lane_leave(frame->seat);
}

#endif
