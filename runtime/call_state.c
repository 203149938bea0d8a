/* What a call keeps in its frame, from its start to its tidying. */
#include "runtime/call.h"

#include "runtime/vm.h"

static void tidy(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_chores_append(&lw_unsettled, &call->chores);
    if (call->held || call->held_session)
        lw_chore_end(frame);
    lw_value_blank(&call->result);
    lw_value_blank(&call->signal);
    while (call->stand_in_count > 0)
        lw_value_empty(&call->stand_ins[--call->stand_in_count]);
    if (call->claimed)
        atomic_store_explicit(&call->claimed->user, NULL, memory_order_relaxed);
    call->claimed = NULL;
    call->fault = LW_OK;
    call->fault_worded = call->intercepting = call->left_bad_text = false;
    call->suspects = NULL;

    lw_value **spares = &lw_frame_call(frame->base)->spares;
    do {
        lw_chores_settle();
        if (*spares && frame->depth == 1 && !lw_frames_any_suspended())
            lw_children_free_spares(spares);
    } while (lw_unsettled.first);
}

static void set_aside(lw_frame *frame, bool aside)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_vm *vm = lw_frame_proc(frame)->vm;
    vm->suspended_calls = aside ? vm->suspended_calls + 1 : vm->suspended_calls - 1;
    lw_value *destination = call->destination;
    if (destination && destination->suspended_calls < UINT8_MAX)
        destination->suspended_calls = (uint8_t)(destination->suspended_calls + (aside ? 1 : -1));
    call->left_bad_text = lw_call_left_bad_text(call);
    call->suspects = NULL;
}

static void evict(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_value_empty(&call->result);
    lw_value_empty(&call->signal);
    lw_children_free_spares(&call->spares);
}

const lw_tenant lw_call_tenant = {tidy, set_aside, evict};

void lw_call_fault(lw_status status)
{
    if (LW_LIKELY(status == LW_OK) || lw_top->depth == 0)
        return;
    lw_frame_soil(lw_top, &lw_call_tenant);
    lw_frame_call(lw_top)->fault = status;
}

void lw_call_suspect(lw_value *value)
{
    if (lw_top->depth == 0)
        return;
    lw_call_state *call = lw_frame_call(lw_top);
    lw_suspect *suspect = lw_frame_scratch(lw_top, sizeof *suspect);
    if (!suspect) {
        lw_call_fault(LW_NO_MEMORY);
        return;
    }
    lw_frame_soil(lw_top, &lw_call_tenant);
    value->holds |= LW_HOLDS_BAD_TEXT;
    *suspect = (lw_suspect){value, call->suspects};
    call->suspects = suspect;
}

void lw_calls_forget(const lw_value *value)
{
    for (lw_frame *frame = lw_top; frame;
         frame = value->suspended_calls ? lw_frame_after(frame) : frame->outer) {
        lw_call_state *call = lw_frame_call(frame);
        if (call->destination == value)
            call->destination = NULL;
        /* Only a root is freed during a call. A removed child is just made blank. */
        for (lw_suspect *suspect = call->suspects; suspect && value->is_root;
             suspect = suspect->next)
            if (suspect->value == value)
                suspect->value = NULL;
    }
}

bool lw_call_left_bad_text(const lw_call_state *call)
{
    for (const lw_suspect *suspect = call->suspects; suspect; suspect = suspect->next)
        if (suspect->value && (suspect->value->holds & LW_HOLDS_BAD_TEXT))
            return true;
    return call->left_bad_text;
}
