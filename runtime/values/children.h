/* A value's members: its children in order, and its class. */
#ifndef LW_RUNTIME_VALUES_CHILDREN_H
#define LW_RUNTIME_VALUES_CHILDREN_H

#include "runtime/values/brood.h"

/* Only `count` slots from `children` on mean anything, and NULL there is a blank child that nobody
 * has asked for yet. */
typedef struct lw_members {
    lw_value **children;
    uint32_t count;
    uint32_t capacity;
    lw_brood *broods;
    struct lw_class_tag *class_tag;
    lw_value *slots[];
} lw_members;

/* lw_set_child_count, but it records no failure. */
lw_status lw_children_resize(lw_value *value, size_t count);

/* Makes the blank child that a slot stands for; NULL if memory is short. */
lw_value *lw_children_fill(lw_value *value, lw_value **slot);

lw_status lw_children_insert(lw_value *value, size_t index, lw_value **child);

/* Gives the value members, if it has none. */
lw_status lw_members_make(lw_value *value);

lw_status lw_members_copy(lw_value *blank, const lw_value *source);
lw_status lw_members_check_move(const lw_value *destination, const lw_value *source);
void lw_members_move(lw_value *destination, lw_value *source);
void lw_members_drop(lw_value *value);

lw_status lw_class_tag_copy(lw_value *blank, const lw_value *source);
void lw_class_tag_free(struct lw_class_tag *tag);

LW_INLINE size_t lw_children_count(const lw_value *value)
{
    return LW_LIKELY(value && value->members) ? value->members->count : 0;
}

#endif
