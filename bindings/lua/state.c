#include "bindings/lua/state.h"

#include "bindings/lua/errors.h"
#include "bindings/lua/guests.h"
#include "bindings/lua/methods.h"
#include "bindings/lua/plugins.h"

#define STATE_KEY "laneway.state"

/* Older objects are finalised after this, and may still call the module and its functions. */
static int close_state(lua_State *L)
{
    lwl_state *state = lua_touserdata(L, 1);
    lwl_plugins_retire(state);
    lwl_pool_close(&state->pool);
    lw_vm_destroy(state->vm);
    state->vm = NULL;
    lwl_methods_free(state);
    return 0;
}

/* The finaliser of an object that nothing refers to. It asks to be finalised again, so it runs once
 * in each collection. That is also how often finalisers that ran out of time are tried again. */
static int note_collection(lua_State *L)
{
    lwl_state *state = lua_touserdata(L, lua_upvalueindex(1));
    lwl_pool_age(&state->pool);
    state->should_collect = true;
    lua_getmetatable(L, 1);
    lua_setmetatable(L, 1);
    return 0;
}

/* Pops a function, and makes it the finaliser of the value below. */
static void set_finaliser(lua_State *L)
{
    lua_createtable(L, 0, 1);
    lua_insert(L, -2);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
}

lwl_state *lwl_push_state(lua_State *L)
{
    if (lua_getfield(L, LUA_REGISTRYINDEX, STATE_KEY) == LUA_TUSERDATA)
        return lua_touserdata(L, -1);
    lua_pop(L, 1);

    lwl_register_guests(L);
    lwl_state *state = lua_newuserdatauv(L, sizeof *state, 0);
    *state = (lwl_state){0};
    lua_pushcfunction(L, close_state);
    set_finaliser(L);
    lw_vm_options options = {.size = sizeof options, .data = state, .find_method = lwl_find_method};
    lw_status status = lw_vm_create(&options, &state->vm);
    if (status != LW_OK)
        lwl_raise(L, status, lw_status_text(status));

    lua_newuserdatauv(L, 0, 0);
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, note_collection, 1);
    set_finaliser(L);
    lua_pop(L, 1);

    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, STATE_KEY);
    return state;
}

lwl_state *lwl_open_state(lua_State *L)
{
    lwl_state *state = lua_touserdata(L, lua_upvalueindex(1));
    if (!state->vm)
        luaL_error(L, "the Lua state is closing, and its plugins have gone");
    return state;
}

void lwl_call_undisturbed(lua_State *L, int arguments, int results)
{
    bool was_running = lua_gc(L, LUA_GCISRUNNING) == 1;
    if (was_running)
        lua_gc(L, LUA_GCSTOP);
    int status = lua_pcall(L, arguments, results, 0);
    if (was_running)
        lua_gc(L, LUA_GCRESTART);
    if (status != LUA_OK)
        lwl_throw(L);
}
