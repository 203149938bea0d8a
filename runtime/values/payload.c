/* Payloads and their hooks, which run on their plugin's lane. A finaliser runs once its value has
 * changed or gone, so it is given a stand-in. */
#include "runtime/call.h"

#include "runtime/loading/plugin.h"
#include "runtime/vm.h"
#include "sessions/reserve.h"

#include <string.h>

typedef struct lw_payload {
    lw_chore finalizer;
    const lw_payload_hooks *hooks;
    lw_session *session; /* of the plugin whose hooks they are, which must outlive them; or NULL */
    unsigned flags;
    bool finalized;
    size_t length;
    int64_t integer; /* its value's, when it was dropped */
    alignas(max_align_t) unsigned char bytes[];
} lw_payload;

/* Zeros follow the bytes, for a C function that takes them for text, in UTF-8 or UTF-16. */
enum { TERMINATOR = 2 };

static size_t block_size(size_t length)
{
    return sizeof(lw_payload) + length + TERMINATOR;
}

static const char copy_gate_name[] = "(copy hooks)";

static uintptr_t code_of(const lw_payload_hooks *hooks)
{
    return hooks->finalize ? (uintptr_t)hooks->finalize
           : hooks->copy   ? (uintptr_t)hooks->copy
                           : (uintptr_t)hooks;
}

/* A private copy needs no lane for its own hooks, but may have borrowed the host's. */
static lw_lane *lane_of(const lw_payload *payload)
{
    const lw_image *image =
        payload->hooks && payload->session ? lw_session_image(payload->session) : NULL;
    bool decides = image && (image->lane || lw_object_has(&image->object, code_of(payload->hooks)));
    return decides ? image->lane : &lw_process_lane;
}

/* The session of the plugin that has the hooks' code; or else of the one that is running. */
static lw_session *find_provider(const lw_value *value, const lw_payload_hooks *hooks)
{
    const lw_proc *proc = lw_frame_proc(lw_top);
    lw_session *running = proc ? proc->gate.session : lw_frame_call(lw_top)->held_session;
    uintptr_t code = code_of(hooks);
    if (running && lw_object_has(&lw_session_image(running)->object, code))
        return running;
    const lw_vm *vm = lw_value_owner(value);
    for (const lw_plugin *plugin = vm ? vm->newest_plugin : NULL; plugin; plugin = plugin->older)
        if (lw_object_has(&plugin->image->object, code))
            return plugin->session;
    return running;
}

static void attach(lw_value *value, lw_payload *payload)
{
    value->payload = payload;
    value->holds |= LW_HOLDS_PAYLOAD | (payload->hooks ? LW_HOLDS_HOOKS : 0);
}

/* The stand-in is the frame's, so that the payload is freed however the finaliser ends. So is the
 * session, since the finaliser may drop its own payload. */
static void finalize(lw_chore *finalizer)
{
    lw_payload *payload = (lw_payload *)finalizer;
    lw_call_state *call = lw_frame_call(lw_top);
    call->held_session = payload->session;
    payload->session = NULL;
    payload->finalized = true;
    call->result.integer = payload->integer;
    attach(&call->result, payload);
    if (payload->hooks->finalize)
        payload->hooks->finalize(&call->result);
    lw_value_clear(&call->result);
}

void lw_payload_drop(lw_value *value)
{
    lw_payload *payload = value->payload;
    value->payload = NULL;
    value->holds &= (uint16_t) ~(LW_HOLDS_PAYLOAD | LW_HOLDS_HOOKS);
    /* Ending a session runs plugin code, as a finaliser does. */
    bool has_finalizer = !payload->finalized && payload->hooks && payload->hooks->finalize;
    if (!has_finalizer && lw_session_release_unless_last(payload->session)) {
        lw_reserve_give(payload, block_size(payload->length));
        return;
    }
    payload->integer = value->integer;
    payload->finalizer.run = finalize;
    lw_chore_add(&payload->finalizer, lw_value_owner(value), lane_of(payload));
}

lw_status lw_payload_set(lw_value *value, const void *bytes, size_t length,
                         const lw_payload_hooks *hooks, unsigned flags)
{
    if (!value || (!bytes && length))
        return LW_INVALID;
    if (length > LW_MAX_BYTES)
        return LW_SIZE_LIMIT;
    /* The old payload goes last, since the bytes may be in it. */
    lw_payload *payload = lw_reserve_take(block_size(length));
    if (!payload) {
        /* A copy hook has no way to pass this on. */
        if (lw_top->gate && lw_top->gate->name == copy_gate_name)
            lw_call_fault(LW_NO_MEMORY);
        return LW_NO_MEMORY;
    }
    *payload = (lw_payload){.hooks = hooks,
                            .session = hooks ? lw_session_hold(find_provider(value, hooks)) : NULL,
                            .flags = flags,
                            .length = length};
    if (length)
        memcpy(payload->bytes, bytes, length);
    memset(payload->bytes + length, 0, TERMINATOR);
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
    lw_status status = lw_lane_visit(lane_of(source->payload), &lw_call_tenant, copy_gate_name);
    if (status != LW_OK)
        return status;
    LW_CLEANUP(lw_unwind_frame) lw_frame *frame = lw_top;
    source->payload->hooks->copy(blank, (lw_value *)source);
    return lw_frame_call(frame)->fault;
}

lw_status lw_payload_copy(lw_value *blank, const lw_value *source)
{
    const lw_payload *original = source->payload;
    /* Another VM's thread would run the hooks beside the calls of the copy's own VM. */
    const lw_vm *owner =
        original->session ? lw_session_image(original->session)->identity.owner : NULL;
    if (owner && owner != lw_value_owner(blank))
        return LW_NOT_PRIVATE;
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
