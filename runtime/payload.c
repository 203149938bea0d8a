/* Payloads and their hooks.
 *
 * Hooks run on the lane. A finaliser that falls due inside a call waits for the thread's outermost
 * call to end, unless that call holds the lane and no session is entered: the plugin may be holding
 * a lock of its own that the finaliser, or the lane's holder, needs. By then the payload's value
 * may be gone, so a finaliser is always given a stand-in. */
#include "runtime/call.h"

#include "platform/memory.h"

#include <string.h>

typedef struct lw_payload {
    const lw_payload_hooks *hooks;
    lw_session *session; /* of the plugin that made it, which must outlive the finaliser */
    unsigned flags;
    bool finalized;
    size_t length;

    /* From when the finaliser falls due. */
    struct lw_payload *next_due;
    int64_t integer;

    alignas(max_align_t) unsigned char bytes[];
} lw_payload;

static lw_gate hook_gate = {
    .adapter = LW_ON_LANE, .tenant = &lw_call_tenant, .name = "(a payload's hook)"};

/* Payloads whose finalisers could not have the lane: a deadline passed, or memory was short. */
static _Atomic(lw_payload *) orphans;

static void attach(lw_value *value, lw_payload *payload)
{
    value->payload = payload;
    value->holds |= LW_HOLDS_PAYLOAD | (payload->hooks ? LW_HOLDS_HOOKS : 0);
}

static bool finalize(lw_payload *payload)
{
    if (lw_gate_enter(&hook_gate) != LW_OK)
        return false;
    /* Leaving the frame clears the stand-in, and so frees the payload. */
    LW_CLEANUP(lw_unwind_frame) lw_frame *frame = lw_top;
    lw_value *stand_in = &lw_frame_call(frame)->result;
    payload->finalized = true;
    stand_in->integer = payload->integer;
    attach(stand_in, payload);
    payload->hooks->finalize(stand_in);
    return true;
}

/* Once one cannot have the lane, the rest do not wait for it too. */
static void finalize_list(lw_payload **first)
{
    bool possible = true;
    for (lw_payload *payload; (payload = *first);) {
        *first = payload->next_due;
        possible = possible && finalize(payload);
        if (!possible)
            LW_PUSH(&orphans, payload, next_due);
    }
}

void lw_payloads_finalize(lw_due *due)
{
    finalize_list(&due->first);
}

void lw_payloads_finalize_orphans(void)
{
    lw_payload *first = orphans ? atomic_exchange(&orphans, NULL) : NULL;
    finalize_list(&first);
}

bool lw_may_finalize_now(void)
{
    if (lw_top->depth == 0)
        return true;
    if (!lw_top->gate || !(lw_top->gate->adapter & LW_ON_LANE))
        return false;
    for (const lw_frame *frame = lw_top; frame; frame = frame->outer)
        if (frame->gate && (frame->gate->adapter & LW_IN_SESSION))
            return false;
    return true;
}

static void put_off(lw_payload *payload)
{
    lw_due *due = &lw_outermost_call()->due;
    *(due->first ? &due->last->next_due : &due->first) = payload;
    due->last = payload;
}

void lw_payload_drop(lw_value *value)
{
    lw_payload *payload = value->payload;
    value->payload = NULL;
    value->holds &= (uint16_t) ~(LW_HOLDS_PAYLOAD | LW_HOLDS_HOOKS);
    if (payload->finalized || !payload->hooks || !payload->hooks->finalize) {
        lw_session_release(payload->session);
        lw_free(payload);
        return;
    }
    payload->integer = value->integer;
    if (lw_may_finalize_now() && lw_top->depth < LW_MAX_NESTING)
        finalize_list(&payload);
    else
        put_off(payload);
}

lw_status lw_payload_set(lw_value *value, const void *bytes, size_t length,
                         const lw_payload_hooks *hooks, unsigned flags)
{
    if (!value || (!bytes && length))
        return LW_INVALID;
    if (length > LW_MAX_BYTES)
        return LW_SIZE_LIMIT;
    /* The old payload goes last, since the bytes may be in it. */
    lw_payload *payload = lw_allocate(sizeof *payload + length);
    if (!payload) {
        /* A copy hook has no way to pass this on. */
        if (lw_top->gate == &hook_gate)
            lw_call_fault(LW_NO_MEMORY);
        return LW_NO_MEMORY;
    }
    const lw_proc *maker = hooks ? lw_frame_proc(lw_top) : NULL;
    *payload = (lw_payload){.hooks = hooks,
                            .session = lw_session_hold(maker ? maker->gate.session : NULL),
                            .flags = flags,
                            .length = length};
    if (length)
        memcpy(payload->bytes, bytes, length);
    if (value->payload)
        lw_payload_drop(value);
    attach(value, payload);
    return LW_OK;
}

lw_status lw_set_payload(lw_value *value, const void *bytes, size_t length,
                         const lw_payload_hooks *hooks)
{
    return lw_value_report(value, lw_payload_set(value, bytes, length, hooks, 0));
}

void *lw_get_payload(const lw_value *value, size_t *length, const lw_payload_hooks **hooks)
{
    lw_payload *payload = value ? value->payload : NULL;
    if (length)
        *length = payload ? payload->length : 0;
    if (hooks)
        *hooks = payload ? payload->hooks : NULL;
    return payload && payload->length ? payload->bytes : NULL;
}

unsigned lw_payload_flags(const lw_value *value)
{
    return value && value->payload ? value->payload->flags : 0;
}

static lw_status run_copy_hook(lw_value *blank, const lw_value *source)
{
    lw_status status = lw_gate_enter(&hook_gate);
    if (status != LW_OK)
        return status;
    LW_CLEANUP(lw_unwind_frame) lw_frame *frame = lw_top;
    source->payload->hooks->copy(blank, (lw_value *)source);
    return lw_frame_call(frame)->fault;
}

lw_status lw_payload_copy(lw_value *blank, const lw_value *source)
{
    const lw_payload *original = source->payload;
    lw_session *session = lw_session_hold(original->session);
    lw_status status = original->hooks && original->hooks->copy
                           ? run_copy_hook(blank, source)
                           : lw_payload_set(blank, original->bytes, original->length,
                                            original->hooks, original->flags);
    if (blank->holds & LW_HOLDS_HOOKS) {
        lw_session *copiers = blank->payload->session;
        blank->payload->session = session;
        session = copiers;
    }
    lw_session_release(session);
    return status;
}
