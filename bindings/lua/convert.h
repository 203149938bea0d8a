/* Between Lua's values and Laneway's: store.c goes in, and push.c comes out. Any of this can raise
 * a Lua error, so every value that it is given must have an owner already. */
#ifndef LWL_CONVERT_H
#define LWL_CONVERT_H

#include "bindings/lua/slots.h"
#include "bindings/lua/state.h"

/* The conversions of one call or one callback. */
typedef struct lwl_crossing {
    lua_State *L;
    lwl_state *state;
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

/* Pushes the slot that the type declares, unless that is blank and another is not, or the value
 * has a payload with hooks. */
void lwl_push(lwl_crossing *crossing, lw_value *value, lw_type type);

/* The same for the pool's value `place`, which an object takes for its own instead of a copy. */
void lwl_push_lent(lwl_crossing *crossing, size_t place, lw_type type);

/* Makes the table at an absolute index hold the value's children, and no further elements. */
void lwl_fill(lwl_crossing *crossing, int index, lw_value *value, lw_type type);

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
