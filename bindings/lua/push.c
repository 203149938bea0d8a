/* Laneway's values into Lua's. Nothing converts in a value, and plugins often set another slot than
 * the one that they declare. */
#include "bindings/lua/convert.h"

#include "bindings/lua/guests.h"
#include "bindings/lua/objects.h"
#include "bindings/lua/scalars.h"

#include <string.h>

enum { STACK_FOR_A_LEVEL = 8 };

static lwl_slot declared_slot(lw_type type)
{
    static const lwl_slot by_kind[] = {
        [LW_KIND_VOID] = LWL_INT,     [LW_KIND_INT] = LWL_INT,      [LW_KIND_FLOAT] = LWL_FLOAT,
        [LW_KIND_STRING] = LWL_TEXT,  [LW_KIND_BINARY] = LWL_BYTES, [LW_KIND_BOOLEAN] = LWL_INT,
        [LW_KIND_DECIMAL] = LWL_TEXT, [LW_KIND_OBJECT] = LWL_OPAQUE};
    return type.dimensions ? LWL_CHILDREN : by_kind[type.kind];
}

static lwl_slot slot_to_push(const lw_value *value, lw_type type)
{
    if (lwl_has_hooks(value))
        return LWL_OPAQUE;
    lwl_slot declared = declared_slot(type);
    bool is_declared = type.kind != LW_KIND_VOID;
    if (declared == LWL_OPAQUE)
        return declared;
    unsigned slots = lwl_slots(value);
    if (!slots || (is_declared && (slots & declared)))
        return declared;
    return (lwl_slot)(slots & -slots);
}

lw_value *lwl_copy(const lwl_crossing *crossing, const lw_value *value)
{
    lw_value *copy = lw_value_create(crossing->state->vm);
    lw_status status = !copy ? LW_NO_MEMORY : value ? lw_value_copy(copy, value) : LW_OK;
    if (status != LW_OK)
        lw_value_destroy(copy);
    lwl_check(crossing, status);
    return copy;
}

/* Gives NULL for a guest; else the object that it pushed, which has no value yet. */
static lwl_object *push_opaque(lwl_crossing *crossing, const lw_value *value, lw_type type)
{
    crossing->saw_objects = true;
    return lwl_push_guest(crossing->L, crossing->state, value)
               ? NULL
               : lwl_new_object(crossing->L, crossing->state, type.kind);
}

LWL_INLINE bool push_usual(lua_State *L, lw_value *value, lw_type type)
{
    if (LWL_UNLIKELY(type.c) && strcmp(lw_get_class(value), LW_NULL_CLASS) == 0) {
        lua_pushnil(L);
        return true;
    }
    return value && !type.dimensions && lwl_is_scalar(type.kind) &&
           lwl_give(L, type.kind, value, lw_value_numbers(value));
}

static void set_elements(lwl_crossing *crossing, int index, lw_value *value, lw_type type)
{
    luaL_checkstack(crossing->L, STACK_FOR_A_LEVEL, "a value is nested too deep");
    size_t count = lw_child_count(value);
    lw_type element_type = lwl_element_type(type);
    for (size_t i = 0; i < count; i++) {
        lw_value *child = lw_child(value, i);
        if (LWL_UNLIKELY(!push_usual(crossing->L, child, element_type))) {
            lwl_check(crossing, child ? LW_OK : LW_NO_MEMORY);
            lwl_push(crossing, child, element_type);
        }
        lua_rawseti(crossing->L, index, (lua_Integer)i + 1);
    }
}

void lwl_fill(lwl_crossing *crossing, int index, lw_value *value, lw_type type)
{
    set_elements(crossing, index, value, type);
    size_t count = lw_child_count(value);
    for (size_t key = lua_rawlen(crossing->L, index); key > count; key--) {
        lua_pushnil(crossing->L);
        lua_rawseti(crossing->L, index, (lua_Integer)key);
    }
}

static void push_slot(lwl_crossing *crossing, lw_value *value, lw_type type, lwl_slot slot)
{
    lua_State *L = crossing->L;
    switch (slot) {
    case LWL_INT:
        if (type.kind == LW_KIND_BOOLEAN)
            lua_pushboolean(L, lw_get_int(value) != 0);
        else
            lua_pushinteger(L, lw_get_int(value));
        break;
    case LWL_FLOAT:
        lua_pushnumber(L, lw_get_float(value));
        break;
    case LWL_TEXT:
        lua_pushlstring(L, lw_get_string(value), lw_get_string_length(value));
        break;
    case LWL_BYTES: {
        size_t length = 0;
        const char *bytes = lw_get_payload(value, &length, NULL);
        lua_pushlstring(L, bytes, length);
        break;
    }
    case LWL_CHILDREN:
        lua_createtable(L, (int)lw_child_count(value), 0);
        set_elements(crossing, lua_gettop(L), value, type);
        break;
    case LWL_OPAQUE: {
        lwl_object *object = push_opaque(crossing, value, type);
        if (object)
            lwl_give_value(crossing->L, object, lwl_copy(crossing, value));
        break;
    }
    }
}

void lwl_push(lwl_crossing *crossing, lw_value *value, lw_type type)
{
    if (!push_usual(crossing->L, value, type))
        push_slot(crossing, value, type, slot_to_push(value, type));
}

void lwl_push_lent(lwl_crossing *crossing, size_t place, lw_type type)
{
    lwl_pool *pool = &crossing->state->pool;
    lw_value *value = pool->values[place];
    if (push_usual(crossing->L, value, type))
        return;
    lwl_slot slot = slot_to_push(value, type);
    if (slot != LWL_OPAQUE) {
        push_slot(crossing, value, type, slot);
        return;
    }
    lwl_object *object = push_opaque(crossing, value, type);
    if (object) {
        pool->values[place] = NULL;
        lwl_give_value(crossing->L, object, value);
    }
}
