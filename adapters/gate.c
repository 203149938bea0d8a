#include "adapters/gate.h"

#include "platform/memory.h"

#include <string.h>

/* A gate of the host's, which has no plugin to keep its session for it. */
typedef struct host_gate {
    lw_gate gate;
    lw_session session;
    char name[];
} host_gate;

static bool are_valid(const lw_gate_options *options)
{
    if (!LW_IS_WHOLE(options) || !options->enter != !options->leave)
        return false;
    return options->policy == LW_LEGACY ||
           options->policy == (options->enter ? LW_SESSION : LW_REENTRANT);
}

lw_status lw_gate_create(const lw_gate_options *options, lw_gate **gate)
{
    static const lw_gate_options defaults = {.policy = LW_LEGACY};
    if (!options)
        options = &defaults;
    if (!gate)
        return LW_INVALID;
    *gate = NULL;
    if (!are_valid(options))
        return LW_INVALID;

    const char *name = options->name ? options->name : "(a gate)";
    host_gate *created = lw_allocate(sizeof *created + strlen(name) + 1);
    if (!created)
        return LW_NO_MEMORY;
    created->session =
        (lw_session){.state = options->session, .enter = options->enter, .leave = options->leave};
    created->gate = (lw_gate){
        .adapter = (options->policy == LW_LEGACY ? LW_ON_LANE : LW_AT_ONCE) |
                   (options->enter ? LW_IN_SESSION : LW_AT_ONCE),
        .session = &created->session,
        .name = created->name,
    };
    stpcpy(created->name, name);
    lw_barrier_prepare();
    *gate = &created->gate;
    return LW_OK;
}

void lw_gate_destroy(lw_gate *gate)
{
    lw_free(gate);
}

LW_HOT lw_status lw_gate_enter(lw_gate *gate)
{
    lw_status status = gate ? lw_thread_make_room() : LW_INVALID;
    if (LW_UNLIKELY(status != LW_OK))
        return status;
    lw_frame *frame = lw_top->inner;
    lw_frame_push(frame, gate);
    status = lw_gate_take_any(frame);
    if (LW_UNLIKELY(status != LW_OK))
        lw_frame_pop(frame);
    return status;
}

LW_HOT lw_status lw_gate_leave(lw_gate *gate)
{
    lw_frame *frame = lw_top;
    if (LW_UNLIKELY(!gate || frame->gate != gate))
        return LW_MISUSE;
    lw_gate_give_back_any(frame);
    lw_frame_pop(frame);
    return LW_OK;
}

static lw_gate hold = {.adapter = LW_ON_LANE, .name = "(a hold)"};

lw_status lw_lane_hold(void)
{
    return lw_gate_enter(&hold);
}

lw_status lw_lane_release(void)
{
    return lw_gate_leave(&hold);
}

const char *lw_gate_error(lw_status status)
{
    const lw_seat *seat = lw_top->seat;
    return status == LW_TIMED_OUT && seat && seat->blame[0] ? seat->blame : lw_status_text(status);
}

lw_mark lw_unwind_mark(void)
{
    return lw_top->depth;
}

void lw_gate_abandon(lw_frame *frame)
{
    if (frame->gate && frame->gate->tenant)
        lw_frame_soil(frame, frame->gate->tenant);
    lw_frame_pop(frame);
}

void lw_unwind_to(lw_mark mark)
{
    while (lw_top->depth > mark) {
        if (lw_top->gate)
            lw_gate_give_back_any(lw_top);
        lw_gate_abandon(lw_top);
    }
}
