#include "bindings/lua/errors.h"

#include <laneway/signals.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define ERROR_TYPE "laneway.error"

static int error_to_string(lua_State *L)
{
    lua_getfield(L, 1, "message");
    return 1;
}

/* Much Lua code takes it that an error is a string. */
static int concatenate(lua_State *L)
{
    luaL_tolstring(L, 1, NULL);
    luaL_tolstring(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

void lwl_register_errors(lua_State *L)
{
    static const luaL_Reg metamethods[] = {
        {"__tostring", error_to_string}, {"__concat", concatenate}, {NULL, NULL}};
    luaL_newmetatable(L, ERROR_TYPE);
    luaL_setfuncs(L, metamethods, 0);
    lua_pop(L, 1);
}

/* Replaces the message on top of the stack with an error object. */
static void make_error(lua_State *L, lw_status status, int level)
{
    lua_createtable(L, 0, 5);
    luaL_setmetatable(L, ERROR_TYPE);
    luaL_where(L, level);
    lua_rotate(L, -3, -1);
    lua_concat(L, 2);
    lua_setfield(L, -2, "message");
    lua_pushstring(L, lw_status_name(status));
    lua_setfield(L, -2, "status");
}

static void add_signal(lua_State *L, int code, const char *text)
{
    lua_pushinteger(L, code);
    lua_setfield(L, -2, "code");
    lua_pushstring(L, lw_signal_name(code));
    lua_setfield(L, -2, "name");
    lua_pushstring(L, text);
    lua_setfield(L, -2, "text");
}

void lwl_push_failure(lua_State *L, const lw_vm *vm, int level)
{
    /* All is read at once: an allocation can run a finaliser, whose own call may fail. */
    lw_status status = lw_vm_status(vm);
    int code = lw_vm_signal(vm);
    size_t length = strlen(lw_vm_error(vm));
    const char *both = lua_pushfstring(L, "%s%s", lw_vm_error(vm), lw_vm_signal_detail(vm));

    lua_pushlstring(L, both, length);
    make_error(L, status, level);
    if (status == LW_SIGNAL)
        add_signal(L, code, both + length);
    lua_remove(L, -2);
}

void lwl_throw(lua_State *L)
{
    lua_error(L);
    abort(); /* lua_error is not declared _Noreturn */
}

void lwl_raise(lua_State *L, lw_status status, const char *message)
{
    lua_pushstring(L, message);
    make_error(L, status, 1);
    lwl_throw(L);
}

static bool is_signal_code(lua_Integer code)
{
    return code != LW_SIGNAL_NONE && code >= INT_MIN && code <= INT_MAX;
}

static int check_signal(lua_State *L, int argument)
{
#define NAME(name, code) #name,
#define CODE(name, code) code,
    static const char *const names[] = {LW_SIGNALS(NAME) NULL};
    static const int codes[] = {LW_SIGNALS(CODE)};
    lua_Integer code = lua_type(L, argument) == LUA_TNUMBER
                           ? luaL_checkinteger(L, argument)
                           : codes[luaL_checkoption(L, argument, NULL, names)];
    luaL_argcheck(L, is_signal_code(code), argument, "not a signal");
    return (int)code;
}

int lwl_new_signal(lua_State *L)
{
    int code = check_signal(L, 1);
    const char *text = luaL_optstring(L, 2, "");
    lua_pushfstring(L, "signal %s (%d)%s%s", lw_signal_name(code), code, *text ? ": " : "", text);
    make_error(L, LW_SIGNAL, 1);
    add_signal(L, code, text);
    return 1;
}

static bool is_error_object(lua_State *L, int index)
{
    if (!lua_getmetatable(L, index))
        return false;
    luaL_getmetatable(L, ERROR_TYPE);
    return lua_rawequal(L, -1, -2);
}

int lwl_error_to_signal(lua_State *L)
{
    if (is_error_object(L, 1)) {
        lua_getfield(L, 1, "code");
        if (is_signal_code(lua_tointeger(L, -1)) && lua_getfield(L, 1, "text") == LUA_TSTRING)
            return 2;
    }
    lua_pushinteger(L, LW_SIGNAL_ERROR);
    luaL_tolstring(L, 1, NULL);
    return 2;
}
