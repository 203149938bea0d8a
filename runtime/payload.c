/* Payloads and their hooks, which run on the lane. A finaliser runs once its value has changed or
 * gone, so it is given a stand-in. */
#include "runtime/call.h"

#include "platform/memory.h"

#include <string.h>

typedef struct lw_payload {
    lw_chore finalizer;
    const lw_payload_hooks *hooks;
    lw_session *session; /* of the plugin that made it, which must outlive the finaliser */
    unsigned flags;
    bool finalized;
    size_t length;
    int64_t integer; /* its value's, when it was dropped */
    alignas(max_align_t) unsigned char bytes[];
} lw_payload;

static lw_gate copy_gate = {
    .adapter = LW_ON_LANE, .tenant = &lw_call_tenant, .name = "(copy hooks)"};

static void attach(lw_value *value, lw_payload *payload)
{
    value->payload = payload;
    value->holds |= LW_HOLDS_PAYLOAD | (payload->hooks ? LW_HOLDS_HOOKS : 0);
}

/* The stand-in is the frame's, so that the payload is freed however the finaliser ends. */
static void finalize(lw_chore *finalizer)
{
    lw_payload *payload = (lw_payload *)finalizer;
    lw_value *stand_in = &lw_frame_call(lw_top)->result;
    payload->finalized = true;
    stand_in->integer = payload->integer;
    attach(stand_in, payload);
    payload->hooks->finalize(stand_in);
    lw_value_clear(stand_in);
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
    payload->finalizer.run = finalize;
    lw_chore_add(&payload->finalizer);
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
        if (lw_top->gate == &copy_gate)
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
    lw_chores_settle();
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
    lw_status status = lw_gate_enter(&copy_gate);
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
