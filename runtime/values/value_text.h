/* A value's text. Short text is in the value itself, and longer text in a buffer that it keeps. */
#ifndef LW_RUNTIME_VALUES_VALUE_TEXT_H
#define LW_RUNTIME_VALUES_VALUE_TEXT_H

#include "runtime/values/bytes.h"
#include "runtime/values/value.h"

#include <laneway/limits.h>

_Static_assert(LW_SHORT_TEXT == (int)LW_FEW_BYTES, "short text is stored whole");

LW_INLINE void lw_text_note_length(lw_value *value, size_t length)
{
    value->length = (uint32_t)length;
    value->holds = (uint16_t)((value->holds & ~(LW_HOLDS_TEXT | LW_HOLDS_BAD_TEXT)) |
                              (length ? LW_HOLDS_TEXT : 0));
}

/* Where text of that length can go; NULL if the value's buffer is too small, or wasteful. */
LW_INLINE char *lw_text_room(lw_value *value, size_t length)
{
    if (!value->buffer.exists)
        return length < LW_SHORT_TEXT ? value->short_text : NULL;
    return lw_room_suits(value->buffer.size, length + 1) ? value->buffer.bytes : NULL;
}

/* Gives the value room that suits the text, and stores that. */
lw_status lw_text_store_anew(lw_value *value, const char *text, size_t length);

/* Changes only the text, of which `text` may be a part. Short text cannot fail. */
LW_INLINE lw_status lw_text_store(lw_value *value, const char *text, size_t length)
{
    char *room = length <= LW_MAX_BYTES ? lw_text_room(value, length) : NULL;
    if (LW_UNLIKELY(!room))
        return lw_text_store_anew(value, text, length);
    lw_text_note_length(value, length);
    lw_write_text(room, text, length);
    return LW_OK;
}

LW_INLINE void lw_text_clear(lw_value *value)
{
    lw_text_store(value, "", 0);
}

void lw_text_swap(lw_value *first, lw_value *second);

/* Leaves the source's text empty. It cannot fail: text that cannot be copied changes hands. */
LW_INLINE void lw_text_move(lw_value *destination, lw_value *source)
{
    /* Up to this long it is copied, so that both sides keep their buffers. */
    enum { COPIED = 256 };
    if (source->length > COPIED ||
        lw_text_store(destination, lw_value_text(source), source->length) != LW_OK)
        lw_text_swap(destination, source);
    lw_text_clear(source);
}

#endif
