/* Where children live: side by side, in blocks of up to 63 that belong to their parent. A child
 * never moves, so its handle survives whatever happens to its siblings.
 *
 * A plugin may still have the handle of a child that was removed during its call, and may write to
 * it. So that child is stale: it is emptied once more before it is reused or freed. And a brood
 * that goes during a call becomes one of the thread's spares, to be reused but not freed until the
 * thread has no call, running or suspended. A suspended call counts only for its own VM's broods.
 */
#ifndef LW_RUNTIME_VALUES_BROOD_H
#define LW_RUNTIME_VALUES_BROOD_H

#include "runtime/values/value.h"

#include <stddef.h>

/* A brood of size n has room for 2^(n+1) - 1 children. */
enum { LW_BROOD_SIZES = 6 };

/* A parent's broods make a ring, which starts with those that have a vacancy. */
typedef struct lw_brood {
    lw_value *parent; /* NULL in a spare */
    struct lw_brood *next;
    struct lw_brood *previous;
    uint64_t vacant; /* a bit for each child */
    uint64_t stale;  /* some of those */
    unsigned size;
    bool was_spare; /* so handles into it may be left from another VM */
    lw_value children[];
} lw_brood;

typedef struct lw_spares {
    lw_brood *of_size[LW_BROOD_SIZES];
    bool exist;
} lw_spares;

/* Starts the ring with a vacant brood that suits a parent of `count` children; false if memory is
 * short. */
bool lw_broods_add(lw_brood **ring, lw_value *parent, size_t count);

/* Empties a child that its parent has let go of, and vacates its place. */
void lw_broods_remove(lw_brood **ring, lw_value *child);

/* Lets go of a whole ring, and of the `count` children in it, of which any may be NULL. */
void lw_broods_drop(lw_brood *ring, lw_value *const *children, size_t count);

void lw_broods_set_parent(lw_brood *ring, lw_value *parent);

/* For when no call can have a handle to them any more. */
void lw_spares_free(lw_spares *spares);

LW_INLINE bool lw_is_child(const lw_value *value)
{
    return value->place != LW_IN_A_CALL && value->place != LW_IN_A_VM;
}

LW_INLINE lw_brood *lw_brood_of(const lw_value *child)
{
    return LW_CONTAINER(child - (child->place - 1), lw_brood, children);
}

/* NULL if it has none. */
LW_INLINE lw_value *lw_parent_of(const lw_value *value)
{
    return lw_is_child(value) ? lw_brood_of(value)->parent : NULL;
}

/* The value or its ancestor, whichever has no parent. */
LW_INLINE const lw_value *lw_eldest_of(const lw_value *value)
{
    while (lw_parent_of(value))
        value = lw_parent_of(value);
    return value;
}

/* A blank child, from a ring that has a vacancy. */
LW_INLINE lw_value *lw_broods_take(lw_brood **ring)
{
    lw_brood *brood = *ring;
    int index = __builtin_ctzll(brood->vacant);
    uint64_t bit = UINT64_C(1) << index;
    lw_value *child = &brood->children[index];
    brood->vacant &= ~bit;
    if (LW_UNLIKELY(!brood->vacant))
        *ring = brood->next;
    if (brood->stale & bit) {
        brood->stale &= ~bit;
        lw_value_empty(child);
    } else {
        *child = (lw_value){.place = (uint8_t)(index + 1)};
    }
    return child;
}

#endif
