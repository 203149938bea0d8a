/* What the module keeps for one Lua state and all of its coroutines. */
#ifndef LWL_STATE_H
#define LWL_STATE_H

#include "bindings/lua/pool.h"

#include <laneway/laneway.h>
#include <lauxlib.h>

/* A userdata that the registry keeps, so its memory outlasts every finaliser. */
typedef struct lwl_state {
    lw_vm *vm; /* NULL once the state is closing */
    lwl_pool pool;
    struct lwl_call *call;      /* the innermost */
    struct lwl_method *methods; /* those that plugins have asked Lua objects for */
    struct lwl_plugin *plugins; /* those that are loaded */
    lua_Unsigned calls;         /* so far, but for quick ones */
    lua_Integer guests;         /* of the calls in progress */
    size_t unreported_bytes;    /* of new objects, which Lua's collector has not been told of */
    bool should_collect; /* the next call is to finalise what Lua's collector has let go of */
} lwl_state;

/* Pushes the state's record, which the first call makes. */
lwl_state *lwl_push_state(lua_State *L);

/* The record, for a function that has it as its first upvalue. Raises an error if it is closed. */
lwl_state *lwl_open_state(lua_State *L);

/* lua_call, but no finaliser runs meanwhile, and so none loads or unloads a plugin. */
void lwl_call_undisturbed(lua_State *L, int arguments, int results);

#endif
