/* Nothing between entering a gate and leaving it can jump: the function runs under lua_pcall or
 * lua_resume, and errors are raised again outside. */
#include "bindings/lua/gate.h"

#include "bindings/lua/errors.h"

#include <laneway/unwind.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTION = 1, GATE };

/* The stack of a call that may yield starts with these. */
enum { RUNNER = 1, CLOSER };

/* Its address is the registry's key for a coroutine that is not in use. */
static const char idle_runner;

static lw_status enter(lw_gate *gate)
{
    return gate ? lw_gate_enter(gate) : lw_lane_hold();
}

static _Noreturn void raise_refusal(lua_State *L, lw_status status)
{
    lwl_raise(L, status, lw_gate_error(status));
}

static bool is_running_as_finaliser(lua_State *L)
{
    lua_Debug frame;
    return lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) &&
           strcmp(frame.namewhat, "metamethod") == 0 && strcmp(frame.name, "__gc") == 0;
}

/* Lua calls a finaliser only once, unless its object is given a metatable again. */
static int put_off_or_raise(lua_State *L, lw_status status)
{
    enum { OBJECT = FUNCTION + 1 };
    if (!is_running_as_finaliser(L) || !lua_getmetatable(L, OBJECT))
        raise_refusal(L, status);
    lua_setmetatable(L, OBJECT);
    lua_settop(L, 0);
    return LUA_OK;
}

/* Leaving fails if an error jumped out of a gate that the function itself had entered. */
static void leave(lw_gate *gate, lw_mark mark)
{
    if ((gate ? lw_gate_leave(gate) : lw_lane_release()) != LW_OK || lw_unwind_mark() != mark)
        lw_unwind_to(mark);
}

static int run_inside(lua_State *L, lw_gate *gate)
{
    lw_mark mark = lw_unwind_mark();
    lw_status entry = enter(gate);
    if (entry != LW_OK)
        return put_off_or_raise(L, entry);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    leave(gate, mark);
    return status;
}

int lwl_call_inside(lua_State *L, lw_gate *gate)
{
    return run_inside(L, gate) == LUA_OK ? lua_gettop(L) : lua_error(L);
}

int lwl_hold(lua_State *L)
{
    luaL_checkany(L, 1);
    return lwl_call_inside(L, NULL);
}

/* Lua cannot name a function that C called, but it can name the wrapper. */
static int raise_as_own(lua_State *L)
{
    static const char before[] = "bad argument #";
    static const char after[] = " to '?' (";
    size_t length = 0;
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : "";
    if (length == 0 || message[length - 1] != ')' || strncmp(message, before, strlen(before)) != 0)
        return lua_error(L);
    char *rest = NULL;
    long argument = strtol(message + strlen(before), &rest, 10);
    if (strncmp(rest, after, strlen(after)) != 0 || argument < 1 || argument > INT_MAX)
        return lua_error(L);
    rest += strlen(after);
    return luaL_argerror(L, (int)argument,
                         lua_pushlstring(L, rest, (size_t)(message + length - 1 - rest)));
}

static int close_runner(lua_State *L)
{
    lua_State *runner = lua_tothread(L, lua_upvalueindex(1));
    if (lua_status(runner) != LUA_YIELD || lua_resetthread(runner) == LUA_OK)
        return 0;
    lua_xmove(runner, L, 1);
    return lua_error(L);
}

/* So that closing the caller's coroutine closes the variables of the suspended function. */
static void close_with_caller(lua_State *L)
{
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, RUNNER);
    lua_pushcclosure(L, close_runner, 1);
    lua_setfield(L, -2, "__close");
    lua_pushvalue(L, -1); /* its own metatable */
    lua_setmetatable(L, -2);
    lua_replace(L, CLOSER);
    lua_toclose(L, CLOSER);
}

static void transfer(lua_State *L, lua_State *from, lua_State *to, int count)
{
    if (!lua_checkstack(to, count + LUA_MINSTACK))
        lwl_raise(L, LW_NO_MEMORY, "there is no room on the stack for a gated function's values");
    lua_xmove(from, to, count);
}

/* Starts or continues the function in its runner. A yield has discarded the function's C frames, so
 * it leaves the gate as a return does, and the continuation enters it again. */
static int resume(lua_State *L, int previous, lua_KContext context)
{
    (void)context;
    lw_gate *gate = lua_touserdata(L, lua_upvalueindex(GATE));
    lua_State *runner = lua_tothread(L, RUNNER);
    bool is_start = previous == LUA_OK;
    int count = lua_gettop(L) - CLOSER;
    transfer(L, L, runner, count);

    lw_mark mark = lw_unwind_mark();
    lw_status entry = enter(gate);
    if (entry != LW_OK)
        raise_refusal(L, entry);
    int status = lua_resume(runner, L, is_start ? count - 1 : count, &count);
    if (status != LUA_OK && status != LUA_YIELD)
        lua_resetthread(runner);
    leave(gate, mark);

    if (status == LUA_YIELD) {
        if (is_start)
            close_with_caller(L);
        transfer(L, runner, L, count);
        return lua_yieldk(L, count, 0, resume);
    }
    transfer(L, runner, L, status == LUA_OK ? count : 1);
    if (status != LUA_OK)
        return raise_as_own(L);
    if (is_start) {
        lua_pushvalue(L, RUNNER);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &idle_runner);
    }
    return count;
}

static void push_runner(lua_State *L)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &idle_runner) != LUA_TTHREAD) {
        lua_pop(L, 1);
        lua_newthread(L);
    }
    lua_pushboolean(L, false);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &idle_runner);
}

/* A yield would jump past lua_pcallk with the lane held. So where one is possible, the function
 * runs in a coroutine of its own, whose yields come back here. */
static int call_gated(lua_State *L)
{
    if (lua_isyieldable(L)) {
        push_runner(L);
        lua_pushnil(L);
        lua_pushvalue(L, lua_upvalueindex(FUNCTION));
        lua_rotate(L, 1, CLOSER + 1);
        return resume(L, LUA_OK, 0);
    }
    lua_pushvalue(L, lua_upvalueindex(FUNCTION));
    lua_insert(L, 1);
    lw_gate *gate = lua_touserdata(L, lua_upvalueindex(GATE));
    return run_inside(L, gate) == LUA_OK ? lua_gettop(L) : raise_as_own(L);
}

void lwl_wrap(lua_State *L, lw_gate *gate)
{
    lua_pushlightuserdata(L, gate);
    lua_pushcclosure(L, call_gated, 2);
}
