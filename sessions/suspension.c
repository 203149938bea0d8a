/* Runs of frames that are set aside, in a ring with the base of their thread's stack. */
#include "sessions/frames.h"

lw_suspension *lw_frames_suspend(size_t depth)
{
    lw_suspension *ring = &lw_top->base->suspension;
    lw_frame *first = lw_top;
    while (first->depth > depth + 1)
        first = first->outer;
    lw_suspension *suspension = &first->suspension;
    *suspension = (lw_suspension){.innermost = lw_top, .previous = ring, .next = ring->next};
    ring->next->previous = suspension;
    ring->next = suspension;

    lw_top = first->outer;
    lw_top->inner = NULL;
    first->outer = NULL;
    return suspension;
}

static void splice(lw_suspension *suspension)
{
    suspension->previous->next = suspension->next;
    suspension->next->previous = suspension->previous;
    lw_frames_free(lw_top->inner);
    lw_top->inner = lw_suspended_frame(suspension);
    for (lw_frame *frame = lw_top; frame->inner; frame = frame->inner)
        lw_frame_link(frame, frame->inner);
    lw_top = suspension->innermost;
    suspension->innermost = NULL;
}

lw_status lw_frames_resume(lw_suspension *suspension)
{
    const lw_frame *first = lw_suspended_frame(suspension);
    if (first->caller != lw_top->caller)
        return LW_WRONG_THREAD;
    if (!suspension->innermost || first->depth != lw_top->depth + 1)
        return LW_MISUSE;
    splice(suspension);
    return LW_OK;
}

bool lw_frames_resume_any(void)
{
    bool found = lw_frames_any_suspended();
    if (found)
        splice(lw_top->base->suspension.next);
    return found;
}

lw_frame *lw_frame_after(const lw_frame *frame)
{
    if (frame->outer)
        return frame->outer;
    return frame->suspension.next ? frame->suspension.next->innermost : NULL;
}
