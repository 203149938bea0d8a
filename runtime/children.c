/* A value's children and its class. */
#include "runtime/call.h"

#include "platform/memory.h"

#include <string.h>

/* A plugin may still have the handle of a child that was removed during its call. So such a child
 * becomes one of the thread's spares, to be reused but not freed until it has no call, running or
 * suspended. Spares are linked through `parent`. */
static lw_value *take_spare(lw_value **spares)
{
    lw_value *spare = *spares;
    *spares = spare->parent;
    lw_value_empty(spare);
    return spare;
}

void lw_children_free_spares(lw_value **spares)
{
    while (*spares)
        lw_free(take_spare(spares));
}

static lw_value *create_child(lw_value *parent)
{
    lw_value **spares = lw_top->base ? &lw_frame_call(lw_top->base)->spares : NULL;
    lw_value *child = spares && *spares ? take_spare(spares) : lw_allocate(sizeof *child);
    if (child)
        *child = (lw_value){.parent = parent};
    return child;
}

/* The child is already out of its parent's slots. */
static void retire(lw_value *child)
{
    if (!child)
        return;
    lw_calls_forget(child);
    lw_value_empty(child);
    if (lw_top->depth == 0 && !lw_frames_any_suspended()) {
        lw_free(child);
        return;
    }
    lw_frame *base = lw_top->base;
    child->parent = lw_frame_call(base)->spares;
    lw_frame_call(base)->spares = child;
    base->tenant = &lw_call_tenant;
    if (lw_top->depth > 0)
        lw_frame_soil(base->inner, &lw_call_tenant);
}

static lw_value **slots_of(lw_members *members)
{
    return members->slots + members->first;
}

static size_t depth_of(const lw_value *value)
{
    size_t depth = 0;
    for (; value->parent && depth < LW_MAX_VALUE_DEPTH; value = value->parent)
        depth++;
    return depth;
}

static size_t height_of(const lw_value *value)
{
    size_t height = 0;
    for (size_t i = 0; i < lw_child_count(value); i++) {
        size_t through_child = 1 + height_of(slots_of(value->members)[i]);
        if (through_child > height)
            height = through_child;
    }
    return height;
}

/* Moves the members to a new block, with that many free slots before and after the children. */
static lw_status rehouse(lw_value *value, size_t before, size_t after)
{
    lw_members *old = value->members;
    size_t count = lw_child_count(value);
    size_t capacity = before + count + after;
    lw_members *members = lw_allocate(sizeof *members + capacity * sizeof *members->slots);
    if (!members)
        return LW_NO_MEMORY;
    *members = (lw_members){old ? old->class_name : NULL, before, count, capacity};
    if (old)
        memcpy(slots_of(members), slots_of(old), count * sizeof *members->slots);
    lw_free(old);
    value->members = members;
    value->holds |= LW_HOLDS_MEMBERS;
    return LW_OK;
}

/* Makes room for `extra` more children at one end. Growth at either end is amortised constant. */
static lw_status make_room(lw_value *value, size_t extra, bool at_front)
{
    const lw_members *members = value->members;
    size_t count = lw_child_count(value);
    if (extra > LW_MAX_CHILDREN - count)
        return LW_COUNT_LIMIT;
    if (count == 0 && depth_of(value) == LW_MAX_VALUE_DEPTH)
        return LW_DEPTH_LIMIT;

    size_t before = members ? members->first : 0;
    size_t after = members ? members->capacity - count - before : 0;
    if (extra <= (at_front ? before : after))
        return LW_OK;
    size_t slack = count / 2 + 3;
    size_t other = at_front ? after : before;
    if (other > slack)
        other = slack;
    return at_front ? rehouse(value, extra + slack, other) : rehouse(value, other, extra + slack);
}

size_t lw_child_count(const lw_value *value)
{
    return value && value->members ? value->members->count : 0;
}

lw_status lw_set_child_count(lw_value *value, size_t count)
{
    if (!value)
        return LW_INVALID;
    size_t old = lw_child_count(value);
    if (count > old) {
        lw_status status = make_room(value, count - old, false);
        if (status != LW_OK)
            return lw_value_report(value, status);
        memset(slots_of(value->members) + old, 0, (count - old) * sizeof(lw_value *));
        value->members->count = count;
    }
    if (count < old) {
        while (value->members->count > count)
            retire(slots_of(value->members)[--value->members->count]);
        lw_chores_settle();
    }
    return LW_OK;
}

lw_value *lw_child(lw_value *value, size_t index)
{
    if (index >= lw_child_count(value))
        return NULL;
    lw_value **slot = &slots_of(value->members)[index];
    if (LW_UNLIKELY(!*slot)) {
        *slot = create_child(value);
        lw_value_report(value, *slot ? LW_OK : LW_NO_MEMORY);
    }
    return *slot;
}

lw_status lw_children_insert(lw_value *value, size_t index, lw_value **child)
{
    *child = NULL;
    size_t count = lw_child_count(value);
    if (!value || index > count)
        return LW_INVALID;
    bool near_front = index < count / 2;
    lw_status status = make_room(value, 1, near_front);
    if (status != LW_OK)
        return status;
    *child = create_child(value);
    if (!*child)
        return LW_NO_MEMORY;

    lw_members *members = value->members;
    lw_value **slots = slots_of(members);
    if (near_front) {
        memmove(slots - 1, slots, index * sizeof *slots);
        members->first--;
    } else {
        memmove(slots + index + 1, slots + index, (count - index) * sizeof *slots);
    }
    members->count++;
    slots_of(members)[index] = *child;
    return LW_OK;
}

lw_value *lw_insert_child(lw_value *value, size_t index)
{
    lw_value *child = NULL;
    lw_value_report(value, lw_children_insert(value, index, &child));
    return child;
}

void lw_remove_child(lw_value *value, size_t index)
{
    if (index >= lw_child_count(value))
        return;
    lw_members *members = value->members;
    lw_value **slots = slots_of(members);
    lw_value *child = slots[index];
    members->count--;
    if (index < members->count / 2) {
        memmove(slots + 1, slots, index * sizeof *slots);
        members->first++;
    } else {
        memmove(slots + index, slots + index + 1, (members->count - index) * sizeof *slots);
    }
    retire(child);
    lw_chores_settle();
}

void lw_swap_children(lw_value *value, size_t first, size_t second)
{
    if (first >= lw_child_count(value) || second >= lw_child_count(value))
        return;
    lw_value **slots = slots_of(value->members);
    lw_value *child = slots[first];
    slots[first] = slots[second];
    slots[second] = child;
}

lw_status lw_set_class(lw_value *value, const char *name)
{
    if (!value)
        return LW_INVALID;
    char *copy = name ? lw_copy_text(name) : NULL;
    if ((name && !copy) || (!value->members && rehouse(value, 0, 0) != LW_OK)) {
        lw_free(copy);
        return lw_value_report(value, LW_NO_MEMORY);
    }
    lw_free(value->members->class_name);
    value->members->class_name = copy;
    return LW_OK;
}

const char *lw_get_class(const lw_value *value)
{
    return value && value->members && value->members->class_name ? value->members->class_name : "";
}

void lw_members_drop(lw_value *value)
{
    lw_members *members = value->members;
    value->members = NULL;
    value->holds &= (uint16_t)~LW_HOLDS_MEMBERS;
    for (size_t i = 0; i < members->count; i++)
        retire(slots_of(members)[i]);
    lw_free(members->class_name);
    lw_free(members);
}

lw_status lw_members_copy(lw_value *destination, const lw_value *source)
{
    lw_members *members = source->members;
    lw_status status = lw_set_child_count(destination, members->count);
    if (status == LW_OK && members->class_name)
        status = lw_set_class(destination, members->class_name);
    for (size_t i = 0; status == LW_OK && i < members->count; i++) {
        const lw_value *original = slots_of(members)[i];
        if (!original)
            continue;
        lw_value *child = lw_child(destination, i);
        status = child ? lw_value_duplicate(child, original) : LW_NO_MEMORY;
    }
    return status;
}

lw_status lw_members_check_move(const lw_value *destination, const lw_value *source)
{
    return depth_of(destination) + height_of(source) > LW_MAX_VALUE_DEPTH ? LW_DEPTH_LIMIT : LW_OK;
}

void lw_members_move(lw_value *destination, lw_value *source)
{
    lw_members *members = source->members;
    source->members = NULL;
    destination->members = members;
    for (size_t i = 0; i < members->count; i++)
        if (slots_of(members)[i])
            slots_of(members)[i]->parent = destination;
}
