/* Which of a value's independent slots are in use. */
#ifndef LWL_SLOTS_H
#define LWL_SLOTS_H

#include <laneway/value.h>

#include <stdbool.h>

/* In order of preference, for a value whose declared slot is blank. */
typedef enum lwl_slot {
    LWL_OPAQUE = 1, /* a class, or a payload with hooks: no plain Lua value can stand for it */
    LWL_TEXT = 2,
    LWL_INT = 4,
    LWL_FLOAT = 8,
    LWL_BYTES = 16,
    LWL_CHILDREN = 32
} lwl_slot;

/* Text this long costs more to copy than anything else in a call. */
enum { LWL_LONG_TEXT = 4096 };

/* Converting more elements than this costs more than anything else in a call. */
enum { LWL_SHORT_ARRAY = 64 };

static inline bool lwl_has_hooks(const lw_value *value)
{
    const lw_payload_hooks *hooks = NULL;
    lw_get_payload(value, NULL, &hooks);
    return hooks;
}

/* The slots that are not blank, or'ed together. */
static inline unsigned lwl_slots(const lw_value *value)
{
    size_t length = 0;
    const lw_payload_hooks *hooks = NULL;
    lw_get_payload(value, &length, &hooks);
    return (hooks || *lw_get_class(value) ? LWL_OPAQUE : 0U) |
           (lw_get_string_length(value) ? LWL_TEXT : 0U) | (lw_get_int(value) ? LWL_INT : 0U) |
           (lw_get_float(value) != 0 ? LWL_FLOAT : 0U) | (length && !hooks ? LWL_BYTES : 0U) |
           (lw_child_count(value) ? LWL_CHILDREN : 0U);
}

#endif
