/* The work of plugin.c, as an ordinary Lua C module. */
#include <lauxlib.h>

static int add(lua_State *L)
{
    lua_pushinteger(L, luaL_checkinteger(L, 1) + luaL_checkinteger(L, 2));
    return 1;
}

static int hypot2(lua_State *L)
{
    lua_Number x = luaL_checknumber(L, 1);
    lua_Number y = luaL_checknumber(L, 2);
    lua_pushnumber(L, x * x + y * y);
    return 1;
}

static int echo(lua_State *L)
{
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    lua_pushlstring(L, text, length);
    return 1;
}

static int sum(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer total = 0;
    for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, 1); i <= count; i++) {
        lua_rawgeti(L, 1, i);
        total += luaL_checkinteger(L, -1);
        lua_pop(L, 1);
    }
    lua_pushinteger(L, total);
    return 1;
}

static int initials(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer total = 0;
    for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, 1); i <= count; i++) {
        lua_rawgeti(L, 1, i);
        total += luaL_checkstring(L, -1)[0];
        lua_pop(L, 1);
    }
    lua_pushinteger(L, total);
    return 1;
}

static int range(lua_State *L)
{
    int count = (int)luaL_checkinteger(L, 1);
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_pushinteger(L, i);
        lua_rawseti(L, -2, i);
    }
    return 1;
}

static int apply(lua_State *L)
{
    lua_settop(L, 2);
    lua_getfield(L, 1, "of");
    lua_insert(L, 1);
    lua_call(L, 2, 1);
    return 1;
}

static int repeated(lua_State *L)
{
    lua_Integer times = luaL_checkinteger(L, 2);
    for (lua_Integer i = 0; i < times; i++) {
        lua_settop(L, 2);
        lua_getfield(L, 1, "of");
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 2);
        lua_call(L, 2, 1);
    }
    return 1;
}

__attribute__((visibility("default"))) int luaopen_by_hand(lua_State *L);

int luaopen_by_hand(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"add", add},           {"hypot2", hypot2},     {"echo", echo},
        {"sum", sum},           {"range", range},       {"apply", apply},
        {"initials", initials}, {"repeated", repeated}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
