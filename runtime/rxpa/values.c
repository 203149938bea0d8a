/* Most helpers cannot report a failure, so one that fails makes its call fail on return. A negative
 * index becomes one that is out of range. */
#include "runtime/rxpa/values.h"

#include "runtime/call.h"
#include "runtime/values/children.h"
#include "runtime/values/utf8.h"
#include "runtime/values/value_text.h"

#include <string.h>

LW_HOT rxinteger lw_rxpa_get_int(void *handle)
{
    const lw_value *value = handle;
    return LW_LIKELY(value) ? value->integer : 0;
}

LW_HOT void lw_rxpa_set_int(void *value, rxinteger number)
{
    lw_value_set_int(value, number);
}

double lw_rxpa_get_float(void *value)
{
    return LW_LIKELY(value) ? ((const lw_value *)value)->real : 0;
}

void lw_rxpa_set_float(void *value, double number)
{
    lw_value_set_float(value, number);
    lw_call_note_float();
}

static char *nothing(void)
{
    static LW_THREAD_LOCAL char empty[1];
    empty[0] = '\0';
    return empty;
}

/* A thread of the plugin's own is in no call, and so has nowhere to keep a copy: it gets the text
 * itself. */
static LW_NOINLINE char *copy_any_text(const lw_value *value)
{
    if (!value)
        return nothing();
    if (LW_UNLIKELY(lw_top->depth == 0))
        return (char *)lw_value_text(value);
    size_t size = (size_t)value->length + 1;
    char *copy = lw_frame_scratch(lw_top, size);
    if (LW_LIKELY(copy))
        return memcpy(copy, lw_value_text(value), size);
    lw_call_fault(LW_NO_MEMORY);
    return nothing();
}

/* A copy, because plugins write to it. Short text is copied whole, whatever its length. */
LW_HOT char *lw_rxpa_get_string(void *handle)
{
    const lw_value *value = handle;
    lw_frame *frame = lw_top;
    enum { ROUNDED_SHORT_TEXT = 32 }; /* with that much left, the scratch cannot fail */
    if (!value || value->length >= LW_SHORT_TEXT || frame->depth == 0 ||
        frame->scratch_left < ROUNDED_SHORT_TEXT)
        return copy_any_text(value);
    return memcpy(lw_frame_scratch(frame, LW_SHORT_TEXT), lw_value_text(value), LW_SHORT_TEXT);
}

static LW_NOINLINE void store_any_text(lw_value *value, const char *text, size_t length)
{
    bool valid = lw_is_utf8(text, length);
    lw_status status = lw_set_string_n(value, text, length);
    if (LW_UNLIKELY(status != LW_OK))
        lw_call_fault(status);
    else if (LW_UNLIKELY(!valid))
        lw_call_suspect(value);
}

static LW_NOINLINE void store_string(lw_value *value, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    char *room = length < LW_FEW_BYTES ? lw_text_room(value, length) : NULL;
    if (room && !(value->holds & LW_HOLDS_HOOKS)) {
        lw_few_bytes bytes = lw_few_load(text, length);
        if (lw_few_are_ascii(bytes)) {
            lw_few_store(room, bytes);
            lw_text_note_length(value, length);
            return;
        }
    }
    store_any_text(value, text, length);
}

/* Nearly every procedure ends by setting its blank signal to "". */
LW_HOT void lw_rxpa_set_string(void *handle, const char *text)
{
    lw_value *value = handle;
    if (LW_LIKELY(value) && LW_UNLIKELY(!text || *text || value->holds))
        store_string(value, text);
}

int lw_rxpa_set_payload(void *value, const void *bytes, size_t length,
                        const rxpa_native_payload_ops *ops, unsigned flags)
{
    lw_status status = lw_payload_set(value, bytes, length, (const lw_payload_hooks *)ops, flags);
    if (status == LW_NO_MEMORY)
        lw_call_fault(status);
    return status == LW_OK ? 0 : -1;
}

void *lw_rxpa_get_payload(void *value, size_t *length, const rxpa_native_payload_ops **ops,
                          unsigned *flags)
{
    const lw_payload_hooks *hooks = NULL;
    void *bytes = lw_get_payload(value, length, &hooks);
    if (ops)
        *ops = (const rxpa_native_payload_ops *)hooks;
    if (flags)
        *flags = lw_payload_flags(value);
    return bytes;
}

rxinteger lw_rxpa_get_count(void *value)
{
    return (rxinteger)lw_children_count(value);
}

void lw_rxpa_set_count(void *value, rxinteger count)
{
    lw_status status = value ? lw_children_resize(value, (size_t)count) : LW_OK;
    if (LW_UNLIKELY(status != LW_OK))
        lw_call_fault(status);
}

static LW_NOINLINE lw_value *fill(lw_value *value, lw_value **slot)
{
    lw_value *child = lw_children_fill(value, slot);
    if (LW_UNLIKELY(!child))
        lw_call_fault(LW_NO_MEMORY);
    return child;
}

LW_HOT void *lw_rxpa_get_child(void *handle, rxinteger index)
{
    lw_value *value = handle;
    if (LW_UNLIKELY((size_t)index >= lw_children_count(value)))
        return NULL;
    lw_value **slot = &value->members->children[index];
    return LW_LIKELY(*slot) ? *slot : fill(value, slot);
}

void *lw_rxpa_insert_child(void *value, rxinteger index)
{
    lw_value *child = NULL;
    lw_status status = lw_children_insert(value, (size_t)index, &child);
    if (LW_UNLIKELY(status != LW_OK && status != LW_INVALID))
        lw_call_fault(status);
    return child;
}

void lw_rxpa_remove_child(void *value, rxinteger index)
{
    lw_remove_child(value, (size_t)index);
}

void lw_rxpa_swap_children(void *value, rxinteger first, rxinteger second)
{
    lw_swap_children(value, (size_t)first, (size_t)second);
}

int lw_rxpa_view_string(void *value, const char **text, size_t *length)
{
    if (!value || !text || !length)
        return -1;
    *text = lw_get_string(value);
    *length = lw_get_string_length(value);
    return 0;
}

int lw_rxpa_set_counted_string(void *value, const char *text, size_t length)
{
    bool valid = length <= LW_MAX_BYTES && (text || !length) && lw_is_utf8(text, length);
    return valid && lw_set_string_n(value, text, length) == LW_OK ? 0 : -1;
}
