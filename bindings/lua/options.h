/* The arguments of `load` and `provider`. */
#ifndef LWL_OPTIONS_H
#define LWL_OPTIONS_H

#include <laneway/provider.h>
#include <lauxlib.h>

/* Gives argument 1, which is `what`, and reads the options from argument 2. Their texts stay on the
 * stack. `search` is NULL for a load by path. */
const char *lwl_check_load(lua_State *L, const char *what, lw_load_options *options,
                           lw_provider_options *search);

#endif
