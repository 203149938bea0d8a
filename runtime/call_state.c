/* What a call keeps in its frame, from its start to its tidying. */
#include "runtime/call.h"

#include "runtime/vm.h"

static void tidy(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_value_blank(&call->result);
    lw_value_blank(&call->signal);
    while (call->stand_in_count > 0)
        lw_value_empty(&call->stand_ins[--call->stand_in_count]);
    while (call->due.first || call->spares) {
        lw_payloads_finalize(&call->due);
        lw_children_free_spares(&call->spares);
    }
    if (call->claimed)
        atomic_store_explicit(&call->claimed->user, NULL, memory_order_relaxed);
    call->claimed = NULL;
    call->fault = LW_OK;
    call->fault_worded = call->intercepting = false;
    call->suspects = NULL;
}

static void suspend(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    if (call->destination)
        call->destination->in_suspended_call = true;
    for (lw_suspect *suspect = call->suspects; suspect; suspect = suspect->next)
        if (suspect->value)
            suspect->value->in_suspended_call = true;
}

static void evict(lw_frame *frame)
{
    lw_value_empty(&lw_frame_call(frame)->result);
    lw_value_empty(&lw_frame_call(frame)->signal);
}

const lw_tenant lw_call_tenant = {tidy, suspend, evict};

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
         frame = value->in_suspended_call ? lw_frame_after(frame) : frame->outer) {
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

lw_call_state *lw_outermost_call(void)
{
    if (lw_top->depth == 0)
        return NULL;
    lw_frame_soil(lw_top->outermost, &lw_call_tenant);
    return lw_frame_call(lw_top->outermost);
}
