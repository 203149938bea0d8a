#include "runtime/values/value_text.h"

#include "runtime/call.h"
#include "sessions/reserve.h"

lw_status lw_text_store_anew(lw_value *value, const char *text, size_t length)
{
    if (length > LW_MAX_BYTES)
        return LW_SIZE_LIMIT;
    char *old = value->buffer.exists ? value->buffer.bytes : NULL;
    size_t old_size = old ? value->buffer.size : 0;
    bool is_long = length >= LW_SHORT_TEXT;
    char *room = is_long ? lw_reserve_take(length + 1) : value->short_text;
    if (!room)
        return LW_NO_MEMORY;
    lw_write_text(room, text, length);
    lw_text_note_length(value, length);
    value->buffer.exists = is_long;
    if (is_long) {
        value->buffer.bytes = room;
        value->buffer.size = lw_reserve_round(length + 1);
    }
    if (old)
        lw_reserve_give(old, old_size);
    else if (value->place == LW_IN_A_CALL)
        lw_calls_note_buffer(value);
    return LW_OK;
}

void lw_text_swap(lw_value *first, lw_value *second)
{
    lw_value was = *first;
    memcpy(first->short_text, second->short_text, LW_SHORT_TEXT);
    lw_text_note_length(first, second->length);
    memcpy(second->short_text, was.short_text, LW_SHORT_TEXT);
    lw_text_note_length(second, was.length);
    if (first->place == LW_IN_A_CALL && !was.buffer.exists)
        lw_calls_note_buffer(first);
}

lw_status lw_set_string_n(lw_value *value, const char *text, size_t length)
{
    if (LW_UNLIKELY(!value || (!text && length)))
        return lw_value_report(value, LW_INVALID);
    /* The payload goes last, since the text may be in it. */
    lw_status status = lw_text_store(value, text ? text : "", length);
    if (LW_UNLIKELY(status != LW_OK))
        return lw_value_report(value, status);
    if (LW_UNLIKELY(value->holds & LW_HOLDS_HOOKS))
        lw_value_drop_hooks(value);
    return LW_OK;
}

lw_status lw_set_string(lw_value *value, const char *text)
{
    return text ? lw_set_string_n(value, text, strlen(text)) : lw_value_report(value, LW_INVALID);
}

const char *lw_get_string(const lw_value *value)
{
    return value ? lw_value_text(value) : "";
}

size_t lw_get_string_length(const lw_value *value)
{
    return value ? value->length : 0;
}
