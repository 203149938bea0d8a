/* Putting down a fibre's calls and picking them up again. */
#include "adapters/gate.h"

#include <laneway/fibre.h>

static bool is_in_session(const lw_frame *frame)
{
    return frame->gate && (frame->gate->adapter & LW_IN_SESSION);
}

/* Leaves the sessions from that frame outwards, as far as the mark. */
static void put_down(lw_frame *frame, lw_mark mark)
{
    for (; frame->depth > mark; frame = frame->outer)
        if (is_in_session(frame))
            lw_gate_give_back(frame, LW_IN_SESSION);
}

static void tell_tenants(lw_mark mark, bool aside)
{
    for (lw_frame *frame = lw_top; frame->depth > mark; frame = frame->outer)
        if (frame->gate && frame->gate->tenant)
            frame->gate->tenant->set_aside(frame, aside);
}

lw_status lw_suspend(lw_mark mark, lw_suspension **suspension)
{
    if (!suspension)
        return LW_INVALID;
    *suspension = NULL;
    lw_frame *innermost = lw_top;
    if (innermost->depth <= mark)
        return innermost->depth == mark ? LW_OK : LW_MISUSE;
    for (const lw_frame *frame = innermost; frame->depth > mark; frame = frame->outer)
        if (frame->gate && (frame->gate->adapter & LW_ON_LANE))
            return LW_HOLDS_LANE;

    put_down(innermost, mark);
    tell_tenants(mark, true);
    *suspension = lw_frames_suspend(mark);
    return LW_OK;
}

lw_status lw_resume(lw_suspension *suspension)
{
    if (!suspension)
        return LW_OK;
    lw_mark mark = lw_top->depth;
    lw_status status = lw_frames_resume(suspension);
    if (status != LW_OK)
        return status;
    for (lw_frame *frame = lw_suspended_frame(suspension); frame != lw_top->inner;
         frame = frame->inner) {
        if (is_in_session(frame) && lw_gate_take(frame, LW_IN_SESSION) != LW_OK) {
            put_down(frame->outer, mark);
            lw_frames_suspend(mark);
            return LW_SESSION_REFUSED;
        }
    }
    tell_tenants(mark, false);
    return LW_OK;
}

void lw_gate_abandon_suspended(void)
{
    while (lw_frames_resume_any()) {
        tell_tenants(0, false);
        while (lw_top->depth > 0)
            lw_gate_abandon(lw_top);
    }
}
