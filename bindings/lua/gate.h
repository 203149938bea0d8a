/* Lua functions on the lane. A NULL gate stands for a plain hold. */
#ifndef LWL_GATE_H
#define LWL_GATE_H

#include <laneway/gate.h>
#include <lauxlib.h>

/* Calls the function at the bottom of the stack with the rest, as a lua_CFunction returns. It
 * cannot yield. */
int lwl_call_inside(lua_State *L, lw_gate *gate);

/* Replaces the function on top of the stack with one that calls it inside the gate. */
void lwl_wrap(lua_State *L, lw_gate *gate);

/* laneway.hold */
int lwl_hold(lua_State *L);

#endif
