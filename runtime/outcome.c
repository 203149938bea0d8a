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
    lw_value_clear(signal);
    return LW_SIGNAL;
}

/* Whether the value or a descendant is marked as bad text. Takes the marks off. */
static bool take_bad_text(lw_value *value)
{
    if (!value)
        return false;
    bool found = value->holds & LW_HOLDS_BAD_TEXT;
    value->holds &= (uint16_t)~LW_HOLDS_BAD_TEXT;
    for (size_t i = 0; i < lw_child_count(value); i++)
        found |= take_bad_text(value->members->slots[value->members->first + i]);
    return found;
}

/* Text is checked as it is written. Only a call that wrote some that is bad is searched, to see
 * whether the procedure left it there. */
static LW_COLD bool left_bad_text(lw_call_state *call, size_t argc, lw_value **argv)
{
    bool found = take_bad_text(&call->result);
    for (size_t i = 0; i < argc; i++)
        found |= take_bad_text(argv[i]);
    return found;
}

lw_status lw_outcome(const lw_proc *proc, lw_call_state *call, size_t argc, lw_value **argv)
{
    lw_failure *failure = &proc->vm->failure;
    const char *name = proc->entry->info.name;
    bool bad_text = call->wrote_bad_text && left_bad_text(call, argc, argv);
    if (lw_take_signal(proc, &call->signal) != LW_OK)
        return LW_SIGNAL;
    if (call->fault_worded)
        return call->fault;
    if (bad_text)
        return lw_fail_signal(failure, name, LW_SIGNAL_UNICODE_ERROR,
                              "it wrote text that is not UTF-8");
    lw_status status = call->fault;
    if (status == LW_OK && call->destination)
        status = lw_value_move(call->destination, &call->result);
    return status == LW_OK ? LW_OK : lw_fail_plainly(failure, status, name);
}
