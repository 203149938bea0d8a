#include "bindings/lua/guests.h"

#include "bindings/lua/call.h"

#include <string.h>

/* The table is a stack, since a new key each time would have Lua rehash it in every call. */
typedef struct pass {
    const lwl_state *state;
    lua_Unsigned call;
    lua_Integer key;
} pass;

/* Their address is also the registry's key for the table. */
static const lw_payload_hooks guest_hooks = {.type_name = LWL_GUEST_CLASS};

void lwl_register_guests(lua_State *L)
{
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &guest_hooks);
}

lw_status lwl_admit_guest(lua_State *L, lwl_state *state, int index, lw_value *value)
{
    pass issued = {state, state->call->number, state->guests + 1};
    lua_rawgetp(L, LUA_REGISTRYINDEX, &guest_hooks);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, issued.key);
    state->guests++;
    lua_pop(L, 1);
    lw_value_clear(value);
    lw_status status = lw_set_payload(value, &issued, sizeof issued, &guest_hooks);
    return status == LW_OK ? lw_set_class(value, LWL_GUEST_CLASS) : status;
}

static bool is_valid(const lwl_state *state, pass shown)
{
    const lwl_call *call = state->call;
    while (call && call->number > shown.call)
        call = call->outer;
    return shown.state == state && call && call->number == shown.call;
}

bool lwl_push_guest(lua_State *L, const lwl_state *state, const lw_value *value)
{
    size_t length = 0;
    const lw_payload_hooks *hooks = NULL;
    const void *payload = lw_get_payload(value, &length, &hooks);
    pass shown;
    if (hooks != &guest_hooks || length != sizeof shown)
        return false;
    memcpy(&shown, payload, sizeof shown);
    if (!is_valid(state, shown))
        return false;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &guest_hooks);
    lua_rawgeti(L, -1, shown.key);
    lua_replace(L, -2);
    return true;
}

void lwl_dismiss_guests(lua_State *L, lwl_state *state, lua_Integer mark)
{
    if (mark == state->guests || !lua_checkstack(L, 2))
        return;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &guest_hooks);
    for (; state->guests > mark; state->guests--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, state->guests);
    }
    lua_pop(L, 1);
}
