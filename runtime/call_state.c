/* What a call keeps in its frame, from its start to its tidying. */
#include "runtime/call.h"

#include "platform/memory.h"
#include "runtime/vm.h"

void lw_call_shield(lw_frame *frame, lw_vm *vm)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_frame_soil(frame, &lw_call_tenant);
    vm->holds++;
    call->shielded = vm;
    call->failure = vm->failure;
    vm->failure = (lw_failure){.serial = vm->failure.serial};
}

static void unshield(lw_call_state *call)
{
    lw_vm *vm = call->shielded;
    call->shielded = NULL;
    lw_free(vm->failure.words);
    vm->failure = call->failure;
    lw_chores_let_go(vm);
}

/* Frees the spares, or leaves that to a call that may have handles to them. */
static void settle_spares(lw_frame *frame)
{
    lw_spares *spares = &lw_frame_call(frame->base)->spares;
    if (spares->exist && lw_calls_run_from(frame->outer))
        lw_frame_soil(frame->outer, &lw_call_tenant);
    else if (!lw_frames_any_suspended())
        lw_spares_free(spares);
}

/* Finalisers may remove children, and a stale child may have been given a payload. */
static LW_NOINLINE void settle(lw_frame *frame, lw_vm *failed)
{
    for (;; failed = NULL) {
        settle_spares(frame);
        if (!lw_unsettled.first)
            return;
        lw_chores_settle_after(failed);
    }
}

static void tidy(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_vm *failed = call->failed;
    call->failed = NULL;
    if (call->chores.first)
        lw_chores_append(&lw_unsettled, &call->chores);
    if (call->shielded)
        unshield(call);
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
    call->fault_worded = call->intercepting = call->left_bad_text = call->delivering = false;
    call->suspects = NULL;
    if (lw_unsettled.first || lw_frame_call(frame->base)->spares.exist)
        settle(frame, failed);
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
    if (!aside && lw_frame_call(frame->base)->spares.exist)
        lw_frame_soil(frame, &lw_call_tenant);
}

static void evict(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_value_empty(&call->result);
    lw_value_empty(&call->signal);
    lw_spares_free(&call->spares);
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

void lw_calls_note_buffer(const lw_value *value)
{
    for (lw_frame *frame = lw_top; frame; frame = frame->outer)
        if (value == &lw_frame_call(frame)->result || value == &lw_frame_call(frame)->signal)
            frame->tenant = &lw_call_tenant;
}

void lw_calls_forget_root(const lw_value *value)
{
    lw_calls_forget(value);
    for (lw_frame *frame = lw_top; frame; frame = frame->outer)
        for (lw_suspect *suspect = lw_frame_call(frame)->suspects; suspect; suspect = suspect->next)
            if (suspect->value == value)
                suspect->value = NULL;
}

bool lw_call_left_bad_text(const lw_call_state *call)
{
    for (const lw_suspect *suspect = call->suspects; suspect; suspect = suspect->next)
        if (suspect->value && (suspect->value->holds & LW_HOLDS_BAD_TEXT))
            return true;
    return call->left_bad_text;
}
