/* Procedures, and what a call keeps in its frame.
 *
 * A procedure never writes to the caller's result. It gets the frame's own, which is moved out on
 * success. That makes every call start from a blank result, whatever the caller's overlaps with. */
#ifndef LW_RUNTIME_CALL_H
#define LW_RUNTIME_CALL_H

#include "runtime/entry.h"
#include "runtime/failure.h"
#include "runtime/values/brood.h"

#include <laneway/host.h>

/* An entry in one VM, bound to its adapter. */
struct lw_proc {
    lw_gate gate; /* with its plugin's session, if it has a plugin, whether or not it enters that */
    size_t arity; /* the entry's */
    rxpa_libfunc function; /* the entry's, unless it is intercepted */
    const lw_entry *entry;
    lw_vm *vm;
    lw_host_function *interceptor;
    void *interceptor_data;
};

/* A value that the procedure has written bad text to, and may since have mended. */
typedef struct lw_suspect {
    lw_value *value; /* NULL if that has ceased to exist */
    struct lw_suspect *next;
} lw_suspect;

/* Between calls all of this is blank, but for `destination`. */
typedef struct lw_call_state {
    lw_value result;
    lw_value signal;
    lw_value *destination; /* the caller's result; NULL if that has ceased to exist */
    lw_value *stand_ins;   /* for omitted arguments; in the frame's scratch */
    size_t stand_in_count;
    lw_status fault;          /* what went wrong in a helper or a host function */
    bool fault_worded;        /* the VM's failure describes the fault already */
    bool intercepting;        /* an interceptor is running, and the original is not */
    bool left_bad_text;       /* as it was suspended */
    bool delivering;          /* the procedure has returned, and its result is being moved */
    lw_suspect *suspects;     /* in the frame's scratch */
    lw_vm *claimed;           /* only without NDEBUG: the VM, if this call was the first into it */
    lw_vm *held;              /* by the chore that is running in this frame */
    lw_session *held_session; /* the same */
    void *signal_handle;      /* that the interceptor was given */
    lw_chores chores;         /* that wait for this call to end */
    lw_vm *failed;            /* whose failure the call has recorded */
    lw_vm *shielded;          /* whose failure waits here while chores run in this frame */
    lw_failure failure;
    lw_spares spares; /* in the base alone */
} lw_call_state;

_Static_assert(sizeof(lw_call_state) <= LW_FRAME_LOCALS, "a call's state fits in its frame");

extern LW_HIDDEN const lw_tenant lw_call_tenant;

void lw_proc_bind(lw_proc *proc, const lw_entry *entry, lw_vm *vm, lw_session *session);

/* Makes the innermost call fail with `status`, if that is a failure, once its procedure returns. */
void lw_call_fault(lw_status status);

/* Makes the innermost call raise a signal if the value still has this text, which is not UTF-8,
 * when its procedure returns. */
void lw_call_suspect(lw_value *value);

/* Whether text that the call was suspected of is still there. */
bool lw_call_left_bad_text(const lw_call_state *call);

/* Keeps the VM's failure from what runs in the frame, until the frame is tidied. */
void lw_call_shield(lw_frame *frame, lw_vm *vm);

/* The value has been given a buffer for its text. If it is a frame's, that now has to be freed. */
void lw_calls_note_buffer(const lw_value *value);

/* lw_calls_forget, for a value whose memory is going too. */
void lw_calls_forget_root(const lw_value *value);

LW_INLINE lw_call_state *lw_frame_call(lw_frame *frame)
{
    return (lw_call_state *)(void *)frame->locals;
}

/* NULL unless the frame is a procedure's call. */
LW_INLINE lw_proc *lw_frame_proc(const lw_frame *frame)
{
    return frame->gate ? frame->gate->owner : NULL;
}

/* The value is going, so no call of this thread may deliver its result there. */
LW_INLINE void lw_calls_forget(const lw_value *value)
{
    for (lw_frame *frame = lw_top; frame;
         frame = LW_UNLIKELY(value->suspended_calls) ? lw_frame_after(frame) : frame->outer)
        if (LW_UNLIKELY(lw_frame_call(frame)->destination == value))
            lw_frame_call(frame)->destination = NULL;
}

/* For a helper that may have written the signal's float. That raises nothing, so lw_call does not
 * look at it, but the next call must not find it. */
LW_INLINE void lw_call_note_float(void)
{
    if (LW_UNLIKELY(lw_frame_call(lw_top)->signal.real != 0))
        lw_top->untidy = true;
}

/* Whether a procedure or a hook is running in the frame, or in one around it. The host's own gates
 * and holds are given no values. */
LW_INLINE bool lw_calls_run_from(const lw_frame *frame)
{
    while (frame->gate && !frame->gate->tenant)
        frame = frame->outer;
    return frame->depth > 0;
}

#endif
