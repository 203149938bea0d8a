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
    if (!options->lane != (options->policy != LW_NAMED_LANE))
        return false;
    return options->policy == LW_LEGACY || options->policy == LW_NAMED_LANE ||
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
    lw_lane *lane = options->policy == LW_LEGACY ? &lw_process_lane : NULL;
    lw_status status = options->lane ? lw_lane_named(options->lane, &lane) : LW_OK;
    if (status != LW_OK)
        return status;

    const char *name = options->name ? options->name : "(a gate)";
    host_gate *created = lw_allocate(sizeof *created + strlen(name) + 1);
    if (!created)
        return LW_NO_MEMORY;
    created->session =
        (lw_session){.state = options->session, .enter = options->enter, .leave = options->leave};
    created->gate = (lw_gate){
        .adapter = lw_adapter_for(lane, options->enter != NULL),
        .lane = lane,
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

lw_status lw_lane_visit(lw_lane *lane, const lw_tenant *tenant, const char *name)
{
    lw_status status = lw_thread_make_room();
    if (status != LW_OK)
        return status;
    lw_gate *gate = lw_frame_scratch(lw_top->inner, sizeof *gate);
    *gate = (lw_gate){lw_adapter_for(lane, false), lane, .tenant = tenant, .name = name};
    return lw_gate_enter(gate);
}

static lw_gate hold = {LW_ON_LANE, &lw_process_lane, .name = "(a hold)"};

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
    const lw_caller *caller = lw_top->caller;
    bool blamed = (status == LW_TIMED_OUT || status == LW_LANE_CYCLE) && caller && caller->blame[0];
    return blamed ? caller->blame : lw_status_text(status);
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
