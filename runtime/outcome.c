#include "runtime/outcome.h"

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
    lw_fail_signal(&proc->vm->failure, proc->entry->info.name, code, text);
    lw_value_reset(signal);
    return LW_SIGNAL;
}

lw_status lw_outcome(const lw_proc *proc, lw_call_state *call)
{
    lw_failure *failure = &proc->vm->failure;
    const char *name = proc->entry->info.name;
    if (lw_take_signal(proc, &call->signal) != LW_OK)
        return LW_SIGNAL;
    if (call->fault_worded)
        return call->fault;
    if ((call->suspects || call->left_bad_text) && lw_call_left_bad_text(call))
        return lw_fail_signal(failure, name, LW_SIGNAL_UNICODE_ERROR,
                              "it wrote text that is not UTF-8");
    lw_status status = call->fault;
    if (status == LW_SIGNAL)
        return lw_fail_signal(failure, name, LW_SIGNAL_FAILURE,
                              "it passed on a signal from another VM");
    if (status == LW_OK && call->destination)
        status = lw_value_move(call->destination, &call->result);
    return status == LW_OK ? LW_OK : lw_fail_plainly(failure, status, name);
}
