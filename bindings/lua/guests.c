#include "bindings/lua/guests.h"

#include <string.h>

/* Their address is also the registry's key for the table. */
static const lw_payload_hooks guest_hooks = {.type_name = LWL_GUEST_CLASS};

void lwl_register_guests(lua_State *L)
{
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &guest_hooks);
}

lw_status lwl_admit_guest(lua_State *L, lwl_state *state, int index, lw_value *value)
{
    lua_Integer key = ++state->last_guest;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &guest_hooks);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, key);
    lua_pop(L, 1);
    lw_value_clear(value);
    lw_status status = lw_set_payload(value, &key, sizeof key, &guest_hooks);
    return status == LW_OK ? lw_set_class(value, LWL_GUEST_CLASS) : status;
}

bool lwl_push_guest(lua_State *L, const lw_value *value)
{
    size_t length = 0;
    const lw_payload_hooks *hooks = NULL;
    const void *payload = lw_get_payload(value, &length, &hooks);
    lua_Integer key = 0;
    if (hooks != &guest_hooks || length != sizeof key)
        return false;
    memcpy(&key, payload, sizeof key);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &guest_hooks);
    bool found = lua_rawgeti(L, -1, key) != LUA_TNIL;
    lua_remove(L, -2);
    if (!found)
        lua_pop(L, 1);
    return found;
}

void lwl_dismiss_guests(lua_State *L, const lwl_state *state, lua_Integer mark)
{
    if (mark == state->last_guest || !lua_checkstack(L, 3))
        return;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &guest_hooks);
    for (lua_Integer key = state->last_guest; key > mark; key--) {
        if (lua_rawgeti(L, -1, key) != LUA_TNIL) { /* setting an absent key may allocate */
            lua_pushnil(L);
            lua_rawseti(L, -3, key);
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}
