/* Loading and unloading. These Lua functions have the state's record as their first upvalue. */
#ifndef LWL_PLUGINS_H
#define LWL_PLUGINS_H

#include "bindings/lua/state.h"

int lwl_load(lua_State *L);
int lwl_load_provider(lua_State *L);
int lwl_unload(lua_State *L);
int lwl_describe(lua_State *L);

/* Leaves the function for a plugin's procedure on top of the stack; false if it has none. */
bool lwl_push_function(lua_State *L, const lwl_state *state, const lw_proc *proc);

/* Makes every plugin's functions refuse to run, before the VM is destroyed. */
void lwl_plugins_retire(lwl_state *state);

#endif
