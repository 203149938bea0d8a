/* `callmethod` on a Lua object. */
#ifndef LWL_METHODS_H
#define LWL_METHODS_H

#include "bindings/lua/state.h"

/* For lw_vm_options. */
lw_proc *lwl_find_method(lw_vm *vm, const char *class_name, const char *member, const char *returns,
                         const char *arguments);

void lwl_methods_free(lwl_state *state);

#endif
