#include "runtime/outcome.h"

#include "runtime/values/move.h"
#include "runtime/vm.h"

#include <string.h>

static int code_of_name(const char *name)
{
    for (int code = LW_SIGNAL_NONE + 1; code < LW_SIGNAL_OTHER; code++)
        if (strcmp(name, lw_signal_name(code)) == 0 && strcmp(name, lw_signal_name(-1)) != 0)
            return code;
    return LW_SIGNAL_OTHER;
}

lw_status lw_take_signal(const lw_proc *proc, lw_value *signal)
{
    if (LW_LIKELY(!signal->integer && !signal->length))
        return LW_OK;
    const char *text = lw_value_text(signal);
    int code = LW_SIGNAL_OTHER;
    if (signal->integer == 0)
        code = code_of_name(text);
    else if (signal->integer >= INT_MIN && signal->integer <= INT_MAX)
        code = (int)signal->integer;
    lw_fail_signal_n(&proc->vm->failure, proc->entry->info.name, code, text, signal->length);
    lw_value_reset(signal);
    return LW_SIGNAL;
}

/* Records what is wrong, if anything is. */
static LW_NOINLINE lw_status find_failure(const lw_proc *proc, lw_call_state *call)
{
    lw_failure *failure = &proc->vm->failure;
    const char *name = proc->entry->info.name;
    /* A signal that follows a shortage of memory is only its symptom. */
    if (call->fault != LW_NO_MEMORY && lw_take_signal(proc, &call->signal) != LW_OK)
        return LW_SIGNAL;
    if (call->fault_worded)
        return call->fault;
    if ((call->suspects || call->left_bad_text) && lw_call_left_bad_text(call))
        return lw_fail_signal(failure, name, LW_SIGNAL_UNICODE_ERROR,
                              "it wrote text that is not UTF-8");
    if (call->fault == LW_SIGNAL)
        return lw_fail_signal(failure, name, LW_SIGNAL_FAILURE,
                              "it passed on a signal from another VM");
    return call->fault == LW_OK ? LW_OK : lw_fail_plainly(failure, call->fault, name);
}

LW_INLINE lw_status deliver(const lw_proc *proc, lw_call_state *call)
{
    lw_status status = call->destination ? lw_value_move(call->destination, &call->result) : LW_OK;
    return LW_LIKELY(status == LW_OK)
               ? LW_OK
               : lw_fail_plainly(&proc->vm->failure, status, proc->entry->info.name);
}

lw_status lw_conclude(lw_frame *frame)
{
    const lw_proc *proc = frame->gate->owner;
    lw_call_state *call = lw_frame_call(frame);
    lw_status status = LW_OK;
    if (call->signal.integer || call->signal.holds || call->fault || call->suspects ||
        call->left_bad_text)
        status = find_failure(proc, call);
    call->delivering = true;
    if (LW_LIKELY(status == LW_OK))
        status = deliver(proc, call);
    /* While the frame still says whose they are. */
    lw_value_blank(&call->result);
    lw_value_blank(&call->signal);
    call->delivering = false;
    /* A thread of the plugin's own, which cannot find this frame, may have given them buffers. */
    frame->tenant = &lw_call_tenant;

    if (LW_UNLIKELY(lw_unsettled.first))
        lw_frame_soil(frame, &lw_call_tenant);
    if (LW_UNLIKELY(status != LW_OK) && frame->soiled)
        call->failed = proc->vm;
    lw_frame_tidy(frame);
    lw_top = frame->outer;
    return status;
}
