/* How values are stored. value.c has their text and their lives, children.c their children, and
 * payload.c their payloads. The functions here leave finalisers unsettled (chores.h). */
#ifndef LW_RUNTIME_VALUE_H
#define LW_RUNTIME_VALUE_H

#include "runtime/chores.h"

#include <laneway/value.h>

#include <stdbool.h>

/* What a value holds besides its numbers, so that one test finds the values that hold nothing. */
enum {
    LW_HOLDS_TEXT = 1,
    LW_HOLDS_BAD_TEXT = 2, /* a plugin wrote it, and it is not UTF-8 */
    LW_HOLDS_PAYLOAD = 4,
    LW_HOLDS_HOOKS = 8,
    LW_HOLDS_MEMBERS = 16
};

/* Zero is a blank value. It is a VM's (a root), a child, or part of a call. */
struct lw_value {
    int64_t integer;
    double real;
    uint16_t holds;
    bool is_root;
    uint8_t suspended_calls; /* that will deliver their results here; UINT8_MAX is for good */
    uint32_t length;
    char *heap_text; /* NULL while the text is in `short_text`; kept for reuse when it is empty */
    union {
        char short_text[32];
        size_t heap_size;
    };
    struct lw_payload *payload;
    struct lw_members *members;
    lw_value *parent;
};

typedef struct lw_root {
    lw_value value;
    lw_vm *vm;
    struct lw_root *newer;
    struct lw_root *older;
    struct lw_root *next_released;
} lw_root;

/* A value's class and children. Only the slots from `first` to `first + count` mean anything, and
 * NULL there is a blank child that nobody has asked for yet. */
typedef struct lw_members {
    char *class_name;
    size_t first;
    size_t count;
    size_t capacity;
    lw_value *slots[];
} lw_members;

/* Records the failure, if it is one, in the value's VM. */
lw_status lw_value_report(const lw_value *value, lw_status status);

void lw_value_reset(lw_value *value);

/* The same, and frees the memory that a blank value keeps for reuse. */
void lw_value_empty(lw_value *value);

void lw_root_free(lw_root *root);

/* Replaces all of `destination` with what `source` holds, and leaves `source` blank. Neither is
 * inside the other. */
lw_status lw_value_move(lw_value *destination, lw_value *source);

lw_status lw_children_insert(lw_value *value, size_t index, lw_value **child);
lw_status lw_members_copy(lw_value *destination, const lw_value *source);
lw_status lw_members_check_move(const lw_value *destination, const lw_value *source);
void lw_members_move(lw_value *destination, lw_value *source);
void lw_members_drop(lw_value *value);

/* Copies into a blank value. What a failure leaves there is for the caller to clear. */
lw_status lw_value_duplicate(lw_value *blank, const lw_value *source);

/* Frees a list of removed children that no call can have a handle to any more. */
void lw_children_free_spares(lw_value **spares);

lw_status lw_payload_set(lw_value *value, const void *bytes, size_t length,
                         const lw_payload_hooks *hooks, unsigned flags);
unsigned lw_payload_flags(const lw_value *value);
lw_status lw_payload_copy(lw_value *blank, const lw_value *source);

/* Takes the payload out of the value. */
void lw_payload_drop(lw_value *value);

LW_INLINE const char *lw_value_text(const lw_value *value)
{
    return value->heap_text ? value->heap_text : value->short_text;
}

/* lw_value_reset, for a value that seldom holds more than numbers. */
LW_INLINE void lw_value_blank(lw_value *value)
{
    if (LW_UNLIKELY(value->holds))
        lw_value_reset(value);
    value->integer = 0;
    value->real = 0;
}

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

#endif
