/* An ordinary Lua C module with unguarded statics. It hands out functions in every way that it can,
 * and each of them first calls the global function `witness`, if there is one. */
#include <lauxlib.h>

static lua_Integer count;
static lua_Integer others;

static void report(lua_State *L, const char *entry)
{
    if (lua_getglobal(L, "witness") == LUA_TNIL) {
        lua_pop(L, 1);
        return;
    }
    lua_pushstring(L, entry);
    lua_call(L, 1, 0);
}

/* Calls its argument, if it has one, between reading the count and writing it. Gives that, and how
 * often `named` has run. */
static int add(lua_State *L)
{
    lua_Integer before = count;
    if (lua_gettop(L) > 0)
        lua_call(L, 0, 0);
    count = before + 1;
    lua_pushinteger(L, count);
    lua_pushinteger(L, others);
    return 2;
}

/* Gives its upvalue, which it also reports. */
static int named(lua_State *L)
{
    report(L, lua_tostring(L, lua_upvalueindex(1)));
    others++;
    lua_pushvalue(L, lua_upvalueindex(1));
    return 1;
}

static void push_named(lua_State *L, const char *name)
{
    lua_pushstring(L, name);
    lua_pushcclosure(L, named, 1);
}

static void set_named(lua_State *L, const char *name)
{
    push_named(L, name);
    lua_setfield(L, -2, name);
}

static int object(lua_State *L)
{
    lua_newuserdatauv(L, 0, 0);
    if (luaL_newmetatable(L, "counter.object")) {
        set_named(L, "__gc");
        set_named(L, "__len");
        set_named(L, "__close");
    }
    lua_setmetatable(L, -2);
    return 1;
}

/* (table, callback) */
static int scatter(lua_State *L)
{
    push_named(L, "argument");
    lua_call(L, 1, 0);
    set_named(L, "field");
    push_named(L, "global");
    lua_setglobal(L, "from_counter");
    push_named(L, "result");
    lua_pushcfunction(L, add);
    return 2;
}

static int check(lua_State *L)
{
    luaL_checkinteger(L, 2);
    lua_settop(L, 1);
    return lua_error(L);
}

static int finish(lua_State *L, int status, lua_KContext context)
{
    (void)status, (void)context;
    report(L, "continuation");
    return lua_gettop(L);
}

static int yield(lua_State *L)
{
    return lua_yieldk(L, lua_gettop(L), 0, finish);
}

static int call(lua_State *L)
{
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, finish);
    return finish(L, LUA_OK, 0);
}

static int open_counter(lua_State *L)
{
    static const luaL_Reg functions[] = {{"add", add},         {"named", named}, {"object", object},
                                         {"scatter", scatter}, {"check", check}, {"yield", yield},
                                         {"call", call},       {"later", NULL},  {NULL, NULL}};
    report(L, "luaopen");
    lua_newtable(L);
    lua_pushliteral(L, "upvalue");
    luaL_setfuncs(L, functions, 1);
    return 1;
}

#define OPENER(name)                                                                               \
    __attribute__((visibility("default"))) int luaopen_##name(lua_State *L);                       \
    int luaopen_##name(lua_State *L)                                                               \
    {                                                                                              \
        return open_counter(L);                                                                    \
    }

OPENER(counter)
OPENER(lazy)
