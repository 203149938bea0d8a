/* Between Lua's values and Laneway's: store.c goes in, and push.c comes out. Any of this can raise
 * a Lua error, so every value that it is given must have an owner already. */
#ifndef LWL_CONVERT_H
#define LWL_CONVERT_H

#include "bindings/lua/slots.h"
#include "bindings/lua/state.h"

/* A guest is a Lua object that a plugin can call methods of. Its value has this class, and a
 * payload with these hooks that holds its key in the call's table of guests. Keys are never used
 * again, so a value that outlasts the call refers to nothing. */
#define LWL_GUEST_CLASS "lua.object"
extern const lw_payload_hooks lwl_guest_hooks;

/* The conversions of one call or one callback. */
typedef struct lwl_crossing {
    lua_State *L;
    lwl_state *state;
    int guests;       /* the stack index of their table, which is nil until there is one */
    bool saw_objects; /* a value may now hold a payload that should not linger */

    /* What is being stored, for errors. */
    const char *function;
    bool is_result;
    int position;
    const char *name;
} lwl_crossing;

/* Replaces all that `value` holds with the Lua value at an absolute index. */
void lwl_store(lwl_crossing *crossing, int index, lw_type type, lw_value *value);

/* The value of the object at `index`, if that is one and suits the type; else NULL. */
lw_value *lwl_object_value(lwl_crossing *crossing, int index, lw_type type);

/* Raises "bad argument", or "bad result", for what is being stored. */
_Noreturn void lwl_refuse(const lwl_crossing *crossing, const char *why);

/* Raises the VM's last failure, unless the status is LW_OK. */
void lwl_check(const lwl_crossing *crossing, lw_status status);

/* Pushes the slot that the type declares, unless that is blank and another is not. */
void lwl_push(lwl_crossing *crossing, lw_value *value, lw_type type);

/* The same for the pool's value `place`, which an object takes for its own instead of a copy. */
void lwl_push_lent(lwl_crossing *crossing, size_t place, lw_type type);

/* Makes the table at an absolute index hold the value's children, and no further elements. */
void lwl_fill(lwl_crossing *crossing, int index, lw_value *value, lw_type type);

/* Pushes the Lua object that the value stands for; false, and nothing, if there is none. */
bool lwl_push_guest(const lwl_crossing *crossing, const lw_value *value);

/* A copy, for the caller to destroy. */
lw_value *lwl_copy(const lwl_crossing *crossing, const lw_value *value);

static inline lw_type lwl_element_type(lw_type type)
{
    if (type.dimensions)
        type.dimensions--;
    return type;
}

/* The parameter that takes an argument, counting from 0. */
static inline const lw_parameter *lwl_parameter(const lw_signature *signature, size_t argument)
{
    return &signature->parameters[argument < signature->count ? argument : signature->count - 1];
}

#endif
