/* Ordinary Lua C modules behind a gate. */
#ifndef LWL_MODULES_H
#define LWL_MODULES_H

#include <lauxlib.h>

/* laneway.gate */
int lwl_gate(lua_State *L);

#endif
