/* Loading and unloading. These Lua functions have the state's record as their first upvalue. */
#ifndef LWL_PLUGINS_H
#define LWL_PLUGINS_H

#include "bindings/lua/state.h"

int lwl_load(lua_State *L);
int lwl_unload(lua_State *L);
int lwl_describe(lua_State *L);

/* Makes every plugin's functions refuse to run, before the VM is destroyed. */
void lwl_plugins_retire(lwl_state *state);

#endif
