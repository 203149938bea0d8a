#include "bindings/lua/scalars.h"

/* Elements are popped a batch at a time, since a pop costs as much as a read. */
LWL_INLINE size_t take_elements(lua_State *L, int index, lw_kind kind, lw_value *array,
                                size_t count)
{
    int top = lua_gettop(L);
    size_t taken = 0;
    for (; taken < count; taken++) {
        if (taken > 0 && taken % LWL_BATCH == 0)
            lua_settop(L, top);
        lw_value *child = lw_child(array, taken);
        lua_rawgeti(L, index, (lua_Integer)taken + 1);
        if (LWL_UNLIKELY(!child || !lwl_take(L, -1, kind, child, lw_value_numbers(child))))
            break;
    }
    lua_settop(L, top);
    return taken;
}

size_t lwl_take_elements(lua_State *L, int index, lw_kind kind, lw_value *array, size_t count)
{
    if (kind == LW_KIND_INT)
        return take_elements(L, index, LW_KIND_INT, array, count);
    return take_elements(L, index, kind, array, count);
}
