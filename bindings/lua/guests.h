/* A guest is a Lua object that a plugin can call methods of. Its value has this class, and a
 * payload that says which call it was lent to, and where it is in the state's table of guests. So a
 * value that outlasts its call refers to nothing. */
#ifndef LWL_GUESTS_H
#define LWL_GUESTS_H

#include "bindings/lua/state.h"

#define LWL_GUEST_CLASS "lua.object"

void lwl_register_guests(lua_State *L);

/* Makes `value` stand for the Lua object at an absolute index, until the innermost call ends. */
lw_status lwl_admit_guest(lua_State *L, lwl_state *state, int index, lw_value *value);

/* Pushes the Lua object that the value stands for; false, and nothing, if there is none. */
bool lwl_push_guest(lua_State *L, const lwl_state *state, const lw_value *value);

/* Forgets those that came since there were `mark` of them. It raises no error. */
void lwl_dismiss_guests(lua_State *L, lwl_state *state, lua_Integer mark);

#endif
