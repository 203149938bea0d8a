/* Failures and signals as Lua error objects. */
#ifndef LWL_ERRORS_H
#define LWL_ERRORS_H

#include <laneway/vm.h>
#include <lauxlib.h>

void lwl_register_errors(lua_State *L);

/* Pushes the VM's last failure. `level` is the Lua caller's, as for luaL_where. */
void lwl_push_failure(lua_State *L, const lw_vm *vm, int level);

/* Raises a failure that is not a signal. */
_Noreturn void lwl_raise(lua_State *L, lw_status status, const char *message);

/* Raises the value on top of the stack. */
_Noreturn void lwl_throw(lua_State *L);

/* laneway.signal */
int lwl_new_signal(lua_State *L);

/* A Lua function from any error value to the code and the text of a signal that stands for it. */
int lwl_error_to_signal(lua_State *L);

#endif
