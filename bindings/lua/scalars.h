/* The usual cases of conversion: numbers, booleans and short strings, and arrays of them. Nothing
 * here raises an error of its own. What it declines is left to store.c and push.c. */
#ifndef LWL_SCALARS_H
#define LWL_SCALARS_H

#include "bindings/lua/slots.h"

#include <laneway/proc.h>
#include <lauxlib.h>

#define LWL_INLINE static inline __attribute__((always_inline))
#define LWL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The room on Lua's stack that lwl_take_elements needs. */
enum { LWL_BATCH = 8 };

static inline bool lwl_is_scalar(lw_kind kind)
{
    return kind == LW_KIND_INT || kind == LW_KIND_FLOAT || kind == LW_KIND_BOOLEAN ||
           kind == LW_KIND_STRING;
}

/* Replaces all that the value holds, whose numbers those are. Lua allocates nothing. */
LWL_INLINE bool lwl_take(lua_State *L, int index, lw_kind kind, lw_value *value,
                         lw_numbers *numbers)
{
    if (LWL_UNLIKELY(numbers->more & ~(kind == LW_KIND_STRING ? LW_ONLY_TEXT : 0)))
        lw_value_clear(value);
    if (kind != LW_KIND_INT)
        numbers->integer = 0;
    if (kind != LW_KIND_FLOAT)
        numbers->real = 0;
    int suits = 0;
    size_t length = 0;
    switch (kind) {
    case LW_KIND_INT:
        numbers->integer = lua_tointegerx(L, index, &suits);
        return suits;
    case LW_KIND_FLOAT:
        numbers->real = lua_tonumberx(L, index, &suits);
        return suits;
    case LW_KIND_BOOLEAN:
        numbers->integer = lua_toboolean(L, index);
        return lua_isboolean(L, index);
    default: {
        const char *text =
            lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
        return text && length < LWL_LONG_TEXT && lw_set_string_n(value, text, length) == LW_OK;
    }
    }
}

/* Pushes the value, if it is blank or holds only what its kind says. Only a string makes Lua
 * allocate, and that has been copied before any finaliser can run. */
LWL_INLINE bool lwl_give(lua_State *L, lw_kind kind, const lw_value *value,
                         const lw_numbers *numbers)
{
    if (kind == LW_KIND_STRING) {
        if (numbers->more != LW_ONLY_TEXT &&
            (numbers->more || numbers->integer || numbers->real != 0))
            return false;
        lua_pushlstring(L, lw_get_string(value), lw_get_string_length(value));
        return true;
    }
    if (LWL_UNLIKELY(numbers->more ||
                     (kind == LW_KIND_FLOAT ? numbers->integer : numbers->real != 0)))
        return false;
    if (kind == LW_KIND_INT)
        lua_pushinteger(L, numbers->integer);
    else if (kind == LW_KIND_FLOAT)
        lua_pushnumber(L, numbers->real);
    else
        lua_pushboolean(L, numbers->integer != 0);
    return true;
}

/* Whether the value holds children, or room for them, and nothing else. */
LWL_INLINE bool lwl_is_just_an_array(const lw_value *value, const lw_numbers *numbers)
{
    return numbers->more == LW_ONLY_MEMBERS && !numbers->integer && numbers->real == 0 &&
           !*lw_get_class(value);
}

/* Takes the elements of the table at an absolute index into the array's `count` children, until one
 * is declined. Gives how many it took. */
size_t lwl_take_elements(lua_State *L, int index, lw_kind kind, lw_value *array, size_t count);

#endif
