/* Procedures, and what a call keeps in its frame.
 *
 * A procedure never writes to the caller's result. It gets the frame's own, which is moved out on
 * success. That makes every call start from a blank result, whatever the caller's overlaps with. */
#ifndef LW_RUNTIME_CALL_H
#define LW_RUNTIME_CALL_H

#include "runtime/entry.h"
#include "runtime/value.h"

#include <laneway/host.h>

typedef lw_status lw_invoker(lw_proc *proc, size_t argc, lw_value **argv, lw_value *result);

/* An entry in one VM, bound to its adapter. */
struct lw_proc {
    lw_gate gate; /* its owner is this procedure */
    lw_invoker *invoke;
    size_t arity;          /* the entry's */
    rxpa_libfunc function; /* the entry's, unless it is intercepted */
    const lw_entry *entry;
    lw_vm *vm;
    lw_session *session; /* its plugin's, whether or not it enters that */
    lw_host_function *interceptor;
    void *interceptor_data;
};

/* Between calls all of this is blank, but for `destination`. */
typedef struct lw_call_state {
    lw_value result;
    lw_value signal;
    lw_value *destination; /* the caller's result; NULL if that has ceased to exist */
    lw_value *stand_ins;   /* for omitted arguments; in the frame's scratch */
    size_t stand_in_count;
    lw_status fault;   /* what went wrong in a helper or a host function */
    bool fault_worded; /* the VM's failure describes the fault already */
    bool wrote_bad_text;
    lw_vm *claimed; /* only without NDEBUG: the VM, if this call was the first into it */
} lw_call_state;

_Static_assert(sizeof(lw_call_state) <= LW_FRAME_LOCALS, "a call's state fits in its frame");

extern LW_HIDDEN const lw_tenant lw_call_tenant;

void lw_proc_bind(lw_proc *proc, const lw_entry *entry, lw_vm *vm, lw_session *session);

/* Makes the innermost call fail with `status`, if that is a failure, once its procedure returns. */
void lw_call_fault(lw_status status);

/* The value is going, so no call of this thread may deliver its result there. */
void lw_calls_forget(const lw_value *value);

/* Has the outermost call, if there is one, finish what was put off until it ends. */
void lw_calls_tidy_at_outermost(void);

LW_INLINE lw_call_state *lw_frame_call(lw_frame *frame)
{
    return (lw_call_state *)(void *)frame->locals;
}

/* NULL unless the frame is a procedure's call. */
LW_INLINE lw_proc *lw_frame_proc(const lw_frame *frame)
{
    return frame->gate ? frame->gate->owner : NULL;
}

#endif
