#include "adapters/gate.h"

#include <laneway/unwind.h>

#include <stdlib.h>

/* A gate of the host's, which has no plugin to keep its session for it. */
typedef struct host_gate {
    lw_gate gate;
    lw_session session;
} host_gate;

static bool are_valid(const lw_gate_options *options)
{
    if ((options->size && options->size < sizeof *options) || !options->enter != !options->leave)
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

    host_gate *created = malloc(sizeof *created);
    if (!created)
        return LW_NO_MEMORY;
    created->session =
        (lw_session){.state = options->session, .enter = options->enter, .leave = options->leave};
    created->gate = (lw_gate){
        .adapter = (options->policy == LW_LEGACY ? LW_ON_LANE : LW_AT_ONCE) |
                   (options->enter ? LW_IN_SESSION : LW_AT_ONCE),
        .session = &created->session,
    };
    lw_barrier_prepare();
    *gate = &created->gate;
    return LW_OK;
}

void lw_gate_destroy(lw_gate *gate)
{
    free(gate);
}

LW_HOT lw_status lw_gate_enter(const lw_gate *gate)
{
    lw_status status = gate ? lw_gate_prepare() : LW_INVALID;
    if (LW_UNLIKELY(status != LW_OK))
        return status;
    lw_frame *frame = lw_top->inner;
    lw_frame_push(frame, gate);
    status = lw_gate_take(frame, gate->adapter);
    if (LW_UNLIKELY(status != LW_OK))
        lw_frame_pop(frame);
    return status;
}

LW_HOT lw_status lw_gate_leave(const lw_gate *gate)
{
    lw_frame *frame = lw_top;
    if (LW_UNLIKELY(!gate || frame->gate != gate))
        return LW_MISUSE;
    lw_gate_give_back(frame, gate->adapter);
    lw_frame_pop(frame);
    return LW_OK;
}

lw_mark lw_unwind_mark(void)
{
    return lw_top->depth;
}

void lw_unwind_to(lw_mark mark)
{
    while (lw_top->depth > mark) {
        lw_frame *frame = lw_top;
        const lw_gate *gate = frame->gate;
        if (gate) {
            lw_gate_give_back(frame, gate->adapter);
            if (gate->tenant)
                lw_frame_soil(frame, gate->tenant);
        }
        lw_frame_pop(frame);
    }
}
