/* How values are stored. value.c has their numbers and their lives, value_text.c their text,
 * children.c their children, and payload.c their payloads. The functions here leave finalisers
 * unsettled (chores.h). */
#ifndef LW_RUNTIME_VALUES_VALUE_H
#define LW_RUNTIME_VALUES_VALUE_H

#include "runtime/chores.h"

#include <laneway/value.h>

#include <stdbool.h>

/* What a value holds besides its numbers, so that one test finds the values that hold nothing. */
enum {
    LW_HOLDS_TEXT = LW_ONLY_TEXT,
    LW_HOLDS_BAD_TEXT = 2, /* a plugin wrote it, and it is not UTF-8 */
    LW_HOLDS_PAYLOAD = 4,
    LW_HOLDS_HOOKS = 8,
    LW_HOLDS_MEMBERS = LW_ONLY_MEMBERS,
    LW_HOLDS_PARTS = LW_HOLDS_PAYLOAD | LW_HOLDS_MEMBERS
};

/* The places of values that are not children. A child's is its number in its brood (brood.h). */
enum { LW_IN_A_CALL = 0, LW_IN_A_VM = UINT8_MAX };

enum { LW_SHORT_TEXT = 24 };

/* Zero is a blank value that is part of a call. */
struct lw_value {
    int64_t integer;
    double real;
    uint16_t holds;
    uint8_t place;
    uint8_t suspended_calls; /* that will deliver their results here; UINT8_MAX is for good */
    uint32_t length;
    union {
        char short_text[LW_SHORT_TEXT];
        struct {
            char *bytes; /* kept for reuse when the text is empty */
            size_t size;
            char unused[7];
            bool exists; /* the last byte of short text is always NUL */
        } buffer;
    };
    struct lw_payload *payload;
    struct lw_members *members;
};

_Static_assert(sizeof(lw_value) == LW_CACHE_LINE, "a value is as long as a cache line");

typedef struct lw_root {
    lw_value value;
    lw_vm *vm;
    struct lw_root *newer;
    struct lw_root *older;
    struct lw_root *next_released;
} lw_root;

/* The VM of the value's root; for what is part of a call, the innermost call's, or NULL. */
lw_vm *lw_value_owner(const lw_value *value);

/* Records the failure, if it is one, in the value's VM. */
lw_status lw_value_report(const lw_value *value, lw_status status);

void lw_value_reset(lw_value *value);

/* Lets go of the payload and the members. */
void lw_value_drop_parts(lw_value *value);

/* The same, and of the text's buffer. The value is left for lw_value_empty to finish. */
void lw_value_drop_all(lw_value *value);

void lw_root_free(lw_root *root);

/* Copies into a blank value. What a failure leaves there is for the caller to clear. */
lw_status lw_value_duplicate(lw_value *blank, const lw_value *source);

lw_status lw_payload_set(lw_value *value, const void *bytes, size_t length,
                         const lw_payload_hooks *hooks, unsigned flags);
unsigned lw_payload_flags(const lw_value *value);
lw_status lw_payload_copy(lw_value *blank, const lw_value *source);

/* Takes the payload out of the value. */
void lw_payload_drop(lw_value *value);

LW_INLINE const char *lw_value_text(const lw_value *value)
{
    return value->buffer.exists ? value->buffer.bytes : value->short_text;
}

/* lw_value_reset, for a value that seldom holds more than numbers. */
LW_INLINE void lw_value_blank(lw_value *value)
{
    if (LW_UNLIKELY(value->holds))
        lw_value_reset(value);
    value->integer = 0;
    value->real = 0;
}

LW_INLINE bool lw_value_has_memory(const lw_value *value)
{
    return (value->holds & LW_HOLDS_PARTS) | value->buffer.exists;
}

/* Makes the value blank, and frees the memory that a blank value keeps for reuse. */
LW_INLINE void lw_value_empty(lw_value *value)
{
    if (LW_UNLIKELY(lw_value_has_memory(value)))
        lw_value_drop_all(value);
    *value = (lw_value){.place = value->place};
}

/* The last act of setting a number or a string, for a value that has a payload with hooks. */
LW_COLD void lw_value_drop_hooks(lw_value *value);

LW_COLD void lw_value_set_int_dropping_hooks(lw_value *value, int64_t number);

/* Inline, because the host's setter and the plugins' helper are both this and nothing more. */
LW_INLINE void lw_value_set_int(lw_value *value, int64_t number)
{
    if (LW_UNLIKELY(!value))
        return;
    if (LW_UNLIKELY(value->holds & LW_HOLDS_HOOKS))
        lw_value_set_int_dropping_hooks(value, number);
    else
        value->integer = number;
}

LW_INLINE void lw_value_set_float(lw_value *value, double number)
{
    if (LW_UNLIKELY(!value))
        return;
    value->real = number;
    if (LW_UNLIKELY(value->holds & LW_HOLDS_HOOKS))
        lw_value_drop_hooks(value);
}

#endif
