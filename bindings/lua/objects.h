/* A plugin's objects and payloads, as userdata. */
#ifndef LWL_OBJECTS_H
#define LWL_OBJECTS_H

#include "bindings/lua/state.h"

typedef struct lwl_object {
    lwl_state *state;
    lw_value *value; /* its own; NULL once it is closed */
    lw_kind kind;    /* that it was declared as, and so may be passed as */
} lwl_object;

void lwl_register_objects(lua_State *L);

/* Pushes an object, for the caller to give a value. */
lwl_object *lwl_new_object(lua_State *L, lwl_state *state, lw_kind kind);

/* Tells Lua's collector of the value's memory too, so finalisers may run. */
void lwl_give_value(lua_State *L, lwl_object *object, lw_value *value);

/* NULL if the Lua value is something else. */
lwl_object *lwl_to_object(lua_State *L, int index);

#endif
