#include "runtime/values/children.h"

#include "runtime/call.h"
#include "sessions/reserve.h"

#include <laneway/limits.h>

#include <string.h>

/* So few slots are kept however many are unused. */
enum { FEW_SLOTS = 64 };

static size_t depth_of(const lw_value *value)
{
    size_t depth = 0;
    while (depth < LW_MAX_VALUE_DEPTH && (value = lw_parent_of(value)))
        depth++;
    return depth;
}

static size_t height_of(const lw_value *value)
{
    size_t height = 0;
    for (size_t i = 0; i < lw_children_count(value); i++) {
        size_t through_child = 1 + height_of(value->members->children[i]);
        if (through_child > height)
            height = through_child;
    }
    return height;
}

static size_t bytes_for(size_t capacity)
{
    return sizeof(lw_members) + capacity * sizeof(lw_value *);
}

static size_t room_before(const lw_members *members)
{
    return members ? (size_t)(members->children - members->slots) : 0;
}

static size_t room_after(const lw_members *members)
{
    return members ? members->capacity - members->count - room_before(members) : 0;
}

/* Moves the members to a new block, with that many free slots before the children, and at least
 * that many after. */
static lw_status rehouse(lw_value *value, size_t before, size_t after)
{
    lw_members *old = value->members;
    size_t bytes = lw_reserve_round(bytes_for(before + lw_children_count(value) + after));
    lw_members *members = lw_reserve_take(bytes);
    if (!members)
        return LW_NO_MEMORY;
    *members = old ? *old : (lw_members){0};
    members->children = members->slots + before;
    members->capacity = (uint32_t)((bytes - sizeof *members) / sizeof(lw_value *));
    if (old) {
        memcpy(members->children, old->children, old->count * sizeof(lw_value *));
        lw_reserve_give(old, bytes_for(old->capacity));
    }
    value->members = members;
    value->holds |= LW_HOLDS_MEMBERS;
    return LW_OK;
}

lw_status lw_members_make(lw_value *value)
{
    return value->members ? LW_OK : rehouse(value, 0, 0);
}

/* How many children to make room for, in a value that is to have `count`. A result that is built
 * one child at a time is likely to end up as long as the one that it will replace. */
static size_t expect(const lw_value *value, size_t count)
{
    const lw_call_state *call = lw_frame_call(lw_top);
    size_t former =
        value == &call->result && lw_frame_proc(lw_top) ? lw_children_count(call->destination) : 0;
    return former > count && former < FEW_SLOTS ? former : count;
}

/* Growth at either end is amortised constant. */
static LW_NOINLINE lw_status make_room_slowly(lw_value *value, size_t extra, bool at_front)
{
    size_t count = lw_children_count(value);
    if (extra > LW_MAX_CHILDREN - count)
        return LW_COUNT_LIMIT;
    if (count == 0 && depth_of(value) == LW_MAX_VALUE_DEPTH)
        return LW_DEPTH_LIMIT;
    size_t before = room_before(value->members);
    size_t after = room_after(value->members);
    if (extra <= (at_front ? before : after))
        return LW_OK;
    size_t slack = expect(value, count + 3);
    size_t other = at_front ? after : before;
    if (other > slack / 2)
        other = slack / 2;
    return at_front ? rehouse(value, extra + slack, other) : rehouse(value, other, extra + slack);
}

/* Makes room for `extra` more children at one end. */
LW_INLINE lw_status make_room(lw_value *value, size_t extra, bool at_front)
{
    size_t count = lw_children_count(value);
    bool is_there = count > 0 && extra <= (at_front ? room_before : room_after)(value->members) &&
                    count + extra <= LW_MAX_CHILDREN;
    return LW_LIKELY(is_there) ? LW_OK : make_room_slowly(value, extra, at_front);
}

/* The last act of removing children. If memory is short, the slots stay as they are. */
static void finish_removing(lw_value *value)
{
    const lw_members *members = value->members;
    if (LW_UNLIKELY(members->capacity > FEW_SLOTS && members->count < members->capacity / 8))
        rehouse(value, 0, members->count);
    lw_chores_settle();
}

size_t lw_child_count(const lw_value *value)
{
    return lw_children_count(value);
}

static LW_NOINLINE void cut_to(lw_value *value, size_t count)
{
    lw_members *members = value->members;
    while (members->count > count) {
        lw_value *child = members->children[--members->count];
        if (child)
            lw_broods_remove(&members->broods, child);
    }
    finish_removing(value);
}

lw_status lw_children_resize(lw_value *value, size_t count)
{
    size_t old = lw_children_count(value);
    if (count < old)
        cut_to(value, count);
    if (count <= old)
        return LW_OK;
    lw_status status = make_room(value, count - old, false);
    if (LW_UNLIKELY(status != LW_OK))
        return status;
    lw_members *members = value->members;
    members->count = (uint32_t)count;
    members->children[old] = NULL; /* appending needs no more */
    if (count > old + 1)
        memset(members->children + old, 0, (count - old) * sizeof(lw_value *));
    return LW_OK;
}

lw_status lw_set_child_count(lw_value *value, size_t count)
{
    lw_status status = value ? lw_children_resize(value, count) : LW_INVALID;
    return status == LW_OK ? LW_OK : lw_value_report(value, status);
}

/* For a parent that will have `count` children. */
LW_INLINE lw_value *create_child(lw_value *parent, size_t count)
{
    lw_brood **ring = &parent->members->broods;
    if (LW_UNLIKELY(!*ring || !(*ring)->vacant) &&
        !lw_broods_add(ring, parent, expect(parent, count)))
        return NULL;
    return lw_broods_take(ring);
}

lw_value *lw_children_fill(lw_value *value, lw_value **slot)
{
    lw_value *child = *slot = create_child(value, value->members->count);
    lw_chores_settle();
    return child;
}

lw_value *lw_child(lw_value *value, size_t index)
{
    if (index >= lw_children_count(value))
        return NULL;
    lw_value **slot = &value->members->children[index];
    lw_value *child = *slot ? *slot : lw_children_fill(value, slot);
    if (LW_UNLIKELY(!child))
        lw_value_report(value, LW_NO_MEMORY);
    return child;
}

/* The ends of an array are where most changes are, and there is nothing to move there. */
LW_INLINE void move_slots(lw_value **to, lw_value *const *from, size_t count)
{
    if (count > 0)
        memmove(to, from, count * sizeof *to);
}

lw_status lw_children_insert(lw_value *value, size_t index, lw_value **child)
{
    *child = NULL;
    size_t count = lw_children_count(value);
    if (!value || index > count)
        return LW_INVALID;
    bool near_front = 2 * index < count;
    lw_status status = make_room(value, 1, near_front);
    if (status != LW_OK)
        return status;
    *child = create_child(value, count + 1);
    if (!*child)
        return LW_NO_MEMORY;

    lw_members *members = value->members;
    lw_value **children = members->children;
    if (near_front)
        move_slots(--members->children, children, index);
    else
        move_slots(children + index + 1, children + index, count - index);
    members->count++;
    members->children[index] = *child;
    lw_chores_settle();
    return LW_OK;
}

lw_value *lw_insert_child(lw_value *value, size_t index)
{
    lw_value *child = NULL;
    lw_status status = lw_children_insert(value, index, &child);
    if (status != LW_OK)
        lw_value_report(value, status);
    return child;
}

void lw_remove_child(lw_value *value, size_t index)
{
    if (index >= lw_children_count(value))
        return;
    lw_members *members = value->members;
    lw_value **children = members->children;
    lw_value *child = children[index];
    members->count--;
    if (2 * index < members->count)
        move_slots(++members->children, children, index);
    else
        move_slots(children + index, children + index + 1, members->count - index);
    if (child)
        lw_broods_remove(&members->broods, child);
    finish_removing(value);
}

void lw_swap_children(lw_value *value, size_t first, size_t second)
{
    if (first >= lw_children_count(value) || second >= lw_children_count(value))
        return;
    lw_value **children = value->members->children;
    lw_value *child = children[first];
    children[first] = children[second];
    children[second] = child;
}

void lw_members_drop(lw_value *value)
{
    lw_members *members = value->members;
    value->members = NULL;
    value->holds &= (uint16_t)~LW_HOLDS_MEMBERS;
    lw_broods_drop(members->broods, members->children, members->count);
    lw_class_tag_free(members->class_tag);
    lw_reserve_give(members, bytes_for(members->capacity));
}

lw_status lw_members_copy(lw_value *blank, const lw_value *source)
{
    size_t count = source->members->count;
    lw_status status = lw_children_resize(blank, count);
    for (size_t i = 0; status == LW_OK && i < count; i++) {
        const lw_value *original = source->members->children[i];
        if (!original)
            continue;
        lw_value **slot = &blank->members->children[i];
        if (!*slot) /* a copy hook may have made it */
            *slot = create_child(blank, count);
        status = *slot ? lw_value_duplicate(*slot, original) : LW_NO_MEMORY;
    }
    return status == LW_OK ? lw_class_tag_copy(blank, source) : status;
}

lw_status lw_members_check_move(const lw_value *destination, const lw_value *source)
{
    return depth_of(destination) + height_of(source) > LW_MAX_VALUE_DEPTH ? LW_DEPTH_LIMIT : LW_OK;
}

void lw_members_move(lw_value *destination, lw_value *source)
{
    destination->members = source->members;
    source->members = NULL;
    lw_broods_set_parent(destination->members->broods, destination);
}
