#include "bindings/lua/objects.h"

#include "bindings/lua/call.h"
#include "bindings/lua/errors.h"
#include "bindings/lua/plugins.h"
#include "bindings/lua/survey.h"

#include <laneway/later.h>

#include <string.h>

#define OBJECT_TYPE "laneway.object"

lwl_object *lwl_new_object(lua_State *L, lwl_state *state, lw_kind kind)
{
    lwl_object *object = lua_newuserdatauv(L, sizeof *object, 0);
    *object = (lwl_object){.state = state, .kind = kind};
    luaL_setmetatable(L, OBJECT_TYPE);
    return object;
}

void lwl_give_value(lua_State *L, lwl_object *object, lw_value *value)
{
    enum { KILOBYTE = 1024 };
    object->value = value;
    size_t bytes = object->state->unreported_bytes + lwl_survey_of(value).bytes;
    size_t kilobytes = bytes / KILOBYTE;
    object->state->unreported_bytes = bytes % KILOBYTE;
    if (kilobytes > 0 && lua_gc(L, LUA_GCISRUNNING) == 1)
        lua_gc(L, LUA_GCSTEP, kilobytes < INT_MAX ? (int)kilobytes : INT_MAX);
}

lwl_object *lwl_to_object(lua_State *L, int index)
{
    return luaL_testudata(L, index, OBJECT_TYPE);
}

static lwl_object *check_object(lua_State *L)
{
    lwl_object *object = luaL_checkudata(L, 1, OBJECT_TYPE);
    if (!object->state->vm)
        object->value = NULL; /* it went with the VM */
    return object;
}

static lwl_object *check_open_object(lua_State *L)
{
    lwl_object *object = check_object(L);
    luaL_argcheck(L, object->value, 1, "the object is closed");
    return object;
}

static bool try_to_close(lwl_object *object, void (*let_go)(lw_value *))
{
    if (object->value && lwl_is_an_argument(object->state, object->value))
        return false;
    let_go(object->value);
    object->value = NULL;
    return true;
}

static int close_object(lua_State *L)
{
    if (!try_to_close(check_object(L), lw_value_destroy))
        lwl_raise(L, LW_BUSY, "the object cannot be closed while a procedure is using it");
    return 0;
}

/* Plain Lua code must not wait for the lane, so the next call finalises the value. An object that
 * another finaliser revived may be in use, and is then left for a later collection. */
static int collect_object(lua_State *L)
{
    lwl_object *object = check_object(L);
    object->state->should_collect = true;
    if (!try_to_close(object, lw_value_release))
        luaL_setmetatable(L, OBJECT_TYPE);
    return 0;
}

static int object_to_string(lua_State *L)
{
    const lwl_object *object = check_object(L);
    const lw_payload_hooks *hooks = NULL;
    lw_get_payload(object->value, NULL, &hooks);
    const char *type = hooks && hooks->type_name ? hooks->type_name : lw_get_class(object->value);
    if (!object->value)
        type = "closed";
    lua_pushfstring(L, OBJECT_TYPE " (%s): %p", *type ? type : "plain", (const void *)object);
    return 1;
}

/* It reads a copy, which no finaliser can close or change meanwhile. */
static int read_object(lua_State *L)
{
    const lwl_object *object = check_open_object(L);
    lua_settop(L, 1);
    if (lwl_slots(object->value) & LWL_OPAQUE)
        return 1;
    lwl_crossing crossing = {.L = L, .state = object->state};
    lwl_object *copy = lwl_new_object(L, object->state, object->kind);
    copy->value = lwl_copy(&crossing, object->value);
    lwl_push(&crossing, copy->value, (lw_type){.kind = LW_KIND_VOID});
    try_to_close(copy, lw_value_destroy);
    return 1;
}

/* The class's methods come before those that every object has, which are the upvalue. */
static int index_object(lua_State *L)
{
    const lwl_object *object = check_object(L);
    const char *class_name = lw_get_class(object->value);
    size_t length = 0;
    const char *member = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : NULL;
    const lw_proc *method = *class_name && member && strlen(member) == length
                                ? lw_find_method(object->state->vm, class_name, member)
                                : NULL;
    if (method && lwl_push_function(L, object->state, method))
        return 1;
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

void lwl_register_objects(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"close", close_object}, {"read", read_object}, {NULL, NULL}};
    static const luaL_Reg metamethods[] = {{"__gc", collect_object},
                                           {"__close", close_object},
                                           {"__tostring", object_to_string},
                                           {NULL, NULL}};
    luaL_newmetatable(L, OBJECT_TYPE);
    luaL_setfuncs(L, metamethods, 0);
    luaL_newlib(L, methods);
    lua_pushcclosure(L, index_object, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
