/* Lua's values into Laneway's, by declared type. Tables are read raw. */
#include "bindings/lua/convert.h"

#include "bindings/lua/errors.h"
#include "bindings/lua/guests.h"
#include "bindings/lua/objects.h"
#include "bindings/lua/scalars.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A table that is being stored, and those that it is inside. */
typedef struct path {
    const struct path *outer;
    const void *table;
    lua_Integer key;
    unsigned depth;
} path;

/* Errors show this many subscripts. */
enum { SHOWN_DEPTH = 8 };

/* The stack that one level of tables needs, with room to word an error. */
enum { STACK_FOR_A_LEVEL = LWL_BATCH + 2 };

static void add_subscripts(luaL_Buffer *buffer, const path *at)
{
    if (!at)
        return;
    add_subscripts(buffer, at->outer);
    if (at->depth <= SHOWN_DEPTH) {
        lua_pushfstring(buffer->L, "[%I]", at->key);
        luaL_addvalue(buffer);
    } else if (at->depth == SHOWN_DEPTH + 1) {
        luaL_addstring(buffer, "...");
    }
}

static _Noreturn void refuse_at(const lwl_crossing *crossing, const path *at, const char *why)
{
    lua_State *L = crossing->L;
    luaL_where(L, 2);
    lua_pushfstring(
        L, crossing->is_result ? "bad result #%d from '%s' (" : "bad argument #%d to '%s' (",
        crossing->position, crossing->function);
    luaL_Buffer subject;
    luaL_buffinit(L, &subject);
    luaL_addstring(&subject, crossing->name);
    add_subscripts(&subject, at);
    if (luaL_bufflen(&subject) > 0)
        luaL_addstring(&subject, ": ");
    luaL_pushresult(&subject);
    lua_pushfstring(L, "%s)", why);
    lua_concat(L, 4);
    lwl_throw(L);
}

void lwl_refuse(const lwl_crossing *crossing, const char *why)
{
    refuse_at(crossing, NULL, why);
}

void lwl_check(const lwl_crossing *crossing, lw_status status)
{
    if (status == LW_OK)
        return;
    lwl_push_failure(crossing->L, crossing->state->vm, 2);
    lwl_throw(crossing->L);
}

static _Noreturn void refuse_type(const lwl_crossing *crossing, const path *at, int index,
                                  const char *expected)
{
    lua_State *L = crossing->L;
    const char *actual = luaL_getmetafield(L, index, "__name") == LUA_TSTRING
                             ? lua_tostring(L, -1)
                             : luaL_typename(L, index);
    refuse_at(crossing, at, lua_pushfstring(L, "%s expected, got %s", expected, actual));
}

static lw_value *object_value(lwl_crossing *crossing, const path *at, int index, lw_type type)
{
    const lwl_object *object = lwl_to_object(crossing->L, index);
    if (!object || (type.kind != LW_KIND_OBJECT && type.kind != object->kind))
        return NULL;
    if (!object->value)
        refuse_at(crossing, at, "the object is closed");
    return object->value;
}

lw_value *lwl_object_value(lwl_crossing *crossing, int index, lw_type type)
{
    return object_value(crossing, NULL, index, type);
}

/* Stores a copy of an object, which is the only thing left that can suit the type. */
static void store_copy(lwl_crossing *crossing, const path *at, int index, lw_type type,
                       lw_value *value)
{
    static const char *const expected[] = {
        [LW_KIND_INT] = "number",    [LW_KIND_FLOAT] = "number",    [LW_KIND_STRING] = "string",
        [LW_KIND_BINARY] = "string", [LW_KIND_BOOLEAN] = "boolean", [LW_KIND_DECIMAL] = "number",
        [LW_KIND_OBJECT] = "object"};
    const lw_value *original = object_value(crossing, at, index, type);
    if (!original)
        refuse_type(crossing, at, index, type.dimensions ? "table" : expected[type.kind]);
    crossing->saw_objects = true;
    lwl_check(crossing, lw_value_copy(value, original));
}

static bool store_number(const lwl_crossing *crossing, const path *at, int index, lw_kind kind,
                         lw_value *value)
{
    if (lwl_take(crossing->L, index, kind, value, lw_value_numbers(value)))
        return true;
    if (kind == LW_KIND_INT && lua_isnumber(crossing->L, index))
        refuse_at(crossing, at, "number has no integer representation");
    return false;
}

static bool store_bytes(const lwl_crossing *crossing, int index, lw_kind kind, lw_value *value)
{
    size_t length = 0;
    const char *bytes = lua_tolstring(crossing->L, index, &length);
    if (!bytes)
        return false;
    /* Clearing a value frees a large buffer, which a long string would use again. */
    if (kind == LW_KIND_BINARY || length < LWL_LONG_TEXT || lwl_slots(value) != LWL_TEXT)
        lw_value_clear(value);
    lwl_check(crossing, kind == LW_KIND_BINARY ? lw_set_payload(value, bytes, length, NULL)
                                               : lw_set_string_n(value, bytes, length));
    return true;
}

/* Lua's own text for a float has only 14 digits. */
static void store_float_as_decimal(const lwl_crossing *crossing, double number, lw_value *value)
{
    char text[sizeof "-1.2345678901234567e-308"];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    char *comma = strchr(text, ','); /* the locale's */
    if (comma)
        *comma = '.';
    lw_value_clear(value);
    lwl_check(crossing, lw_set_string(value, text));
}

static bool store_decimal(const lwl_crossing *crossing, const path *at, int index, lw_value *value)
{
    lua_State *L = crossing->L;
    if (!lua_isnumber(L, index))
        return false;
    if (lua_type(L, index) == LUA_TNUMBER && !lua_isinteger(L, index)) {
        double number = lua_tonumber(L, index);
        if (!isfinite(number))
            refuse_at(crossing, at, "number has no decimal representation");
        store_float_as_decimal(crossing, number, value);
        return true;
    }
    const char *text = lua_tostring(L, index);
    if (text[strspn(text, "0123456789+-.eE ")])
        refuse_at(crossing, at, "the string is not a decimal number");
    return store_bytes(crossing, index, LW_KIND_DECIMAL, value);
}

/* How many elements there are up to the first hole, and with it, for it to be refused. */
static size_t count_to_hole(lua_State *L, int index, size_t border)
{
    size_t count = 0;
    for (bool is_hole = false; !is_hole && count < border; lua_pop(L, 1))
        is_hole = lua_rawgeti(L, index, (lua_Integer)++count) == LUA_TNIL;
    return count;
}

static void store(lwl_crossing *crossing, const path *at, int index, lw_type type, lw_value *value);

static bool store_array(lwl_crossing *crossing, const path *outer, int index, lw_type type,
                        lw_value *value)
{
    lua_State *L = crossing->L;
    if (!lua_istable(L, index))
        return false;
    path here = {outer, lua_topointer(L, index), 0, outer ? outer->depth + 1 : 1};
    for (const path *around = outer; around; around = around->outer)
        if (around->table == here.table)
            refuse_at(crossing, outer, "the table contains itself");
    if (here.depth > LW_MAX_VALUE_DEPTH)
        refuse_at(crossing, outer,
                  "tables are nested more than " LW_QUOTE(LW_MAX_VALUE_DEPTH) " deep");
    luaL_checkstack(L, STACK_FOR_A_LEVEL, "tables are nested too deep");

    size_t count = lua_rawlen(L, index);
    if (count > lw_child_count(value)) /* a few entries can make a vast border */
        count = count_to_hole(L, index, count);
    if (!lwl_is_just_an_array(value, lw_value_numbers(value)))
        lw_value_clear(value);
    lwl_check(crossing, lw_set_child_count(value, count));
    int element = lua_gettop(L) + 1;
    lw_type element_type = lwl_element_type(type);
    bool is_flat = !element_type.dimensions && lwl_is_scalar(type.kind);
    for (size_t i = is_flat ? lwl_take_elements(L, index, type.kind, value, count) : 0; i < count;
         i++) {
        lw_value *child = lw_child(value, i);
        lwl_check(crossing, child ? LW_OK : LW_NO_MEMORY);
        here.key = (lua_Integer)i + 1;
        lua_rawgeti(L, index, here.key);
        store(crossing, &here, element, element_type, child);
        lua_pop(L, 1);
    }
    return true;
}

/* Whether the table has no metatable and no keys but those of a sequence, and so no methods. */
static bool is_plain_array(lua_State *L, int index)
{
    int top = lua_gettop(L);
    lua_Unsigned length = lua_rawlen(L, index);
    bool plain = !lua_getmetatable(L, index);
    lua_pushnil(L);
    while (plain && lua_next(L, index)) {
        lua_pop(L, 1);
        plain = lua_isinteger(L, -1) && (lua_Unsigned)lua_tointeger(L, -1) - 1 < length;
    }
    lua_settop(L, top);
    return plain;
}

/* For .object and classes, where it is the Lua value's own type that chooses the slot. */
static bool store_anything(lwl_crossing *crossing, const path *at, int index, lw_type type,
                           lw_value *value)
{
    lua_State *L = crossing->L;
    switch (lua_type(L, index)) {
    case LUA_TNIL:
        if (at)
            refuse_at(crossing, at, "an array cannot have a hole");
        lw_value_clear(value);
        return true;
    case LUA_TBOOLEAN:
        return store_number(crossing, at, index, LW_KIND_BOOLEAN, value);
    case LUA_TNUMBER:
        return store_number(crossing, at, index,
                            lua_isinteger(L, index) ? LW_KIND_INT : LW_KIND_FLOAT, value);
    case LUA_TSTRING:
        return store_bytes(crossing, index, LW_KIND_STRING, value);
    default:
        if (lua_istable(L, index) && is_plain_array(L, index))
            return store_array(crossing, at, index, type, value);
        if (lwl_to_object(L, index))
            return false;
        crossing->saw_objects = true;
        lwl_check(crossing, lwl_admit_guest(L, crossing->state, index, value));
        return true;
    }
}

/* False if the Lua value is not of the type. */
static bool store_plain(lwl_crossing *crossing, const path *at, int index, lw_type type,
                        lw_value *value)
{
    if (type.dimensions)
        return store_array(crossing, at, index, type, value);
    switch (type.kind) {
    case LW_KIND_INT:
    case LW_KIND_FLOAT:
    case LW_KIND_BOOLEAN:
        return store_number(crossing, at, index, type.kind, value);
    case LW_KIND_DECIMAL:
        return store_decimal(crossing, at, index, value);
    case LW_KIND_STRING:
    case LW_KIND_BINARY:
        return store_bytes(crossing, index, type.kind, value);
    default:
        return store_anything(crossing, at, index, type, value);
    }
}

static void store(lwl_crossing *crossing, const path *at, int index, lw_type type, lw_value *value)
{
    if (!store_plain(crossing, at, index, type, value))
        store_copy(crossing, at, index, type, value);
}

void lwl_store(lwl_crossing *crossing, int index, lw_type type, lw_value *value)
{
    store(crossing, NULL, index, type, value);
}
