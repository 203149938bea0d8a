/* `require "laneway"`. docs/lua.md is its manual. */
#include "bindings/lua/errors.h"
#include "bindings/lua/gate.h"
#include "bindings/lua/modules.h"
#include "bindings/lua/objects.h"
#include "bindings/lua/plugins.h"
#include "bindings/lua/stats.h"

_Static_assert(LUA_VERSION_NUM == 504 && sizeof(lua_Integer) == sizeof(int64_t),
               "this is for Lua 5.4 with 64-bit integers");

static int set_deadline(lua_State *L)
{
    lua_Number seconds = luaL_checknumber(L, 1);
    luaL_argcheck(L, seconds == 0 || (seconds >= 1e-9 && seconds <= 1e9), 1, "out of range");
    lw_set_deadline((uint64_t)(seconds * 1e9));
    return 0;
}

__attribute__((visibility("default"))) int luaopen_laneway(lua_State *L);

int luaopen_laneway(lua_State *L)
{
    static const luaL_Reg functions[] = {{"load", lwl_load},
                                         {"provider", lwl_load_provider},
                                         {"unload", lwl_unload},
                                         {"describe", lwl_describe},
                                         {"hold", lwl_hold},
                                         {"deadline", set_deadline},
                                         {"signal", lwl_new_signal},
                                         {"gate", lwl_gate},
                                         {NULL, NULL}};
    luaL_checkversion(L);
    lwl_register_errors(L);
    lwl_register_objects(L);
    luaL_newlibtable(L, functions);
    lwl_push_state(L);
    luaL_setfuncs(L, functions, 1);
    lwl_push_stats(L);
    lua_setfield(L, -2, "stats");
    lua_pushliteral(L, LW_VERSION);
    lua_setfield(L, -2, "version");
    return 1;
}
