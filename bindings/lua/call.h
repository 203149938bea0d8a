/* A plugin's procedure as a Lua function. call.c can make any call; quick.c makes those that pass
 * only scalars and short arrays, and hands over to call.c whatever is out of the ordinary. */
#ifndef LWL_CALL_H
#define LWL_CALL_H

#include "bindings/lua/convert.h"

enum { LWL_QUICK_ARGUMENTS = 6 };

typedef struct lwl_quick_type {
    lw_kind kind;
    bool is_array;
} lwl_quick_type;

/* Its function's first upvalue points to it. Once its plugin is unloaded, all of it is zero. */
typedef struct lwl_procedure {
    lw_proc *proc;
    lwl_state *state;

    /* For quick calls. */
    lw_value *result;
    lw_value *argv[LWL_QUICK_ARGUMENTS];
    const lw_numbers *result_numbers;
    lw_numbers *numbers[LWL_QUICK_ARGUMENTS];
    int argc;
    bool gives_long_arrays; /* it has once, so it uses the pool, which lets go of them in time */
    lwl_quick_type result_type;
    lwl_quick_type types[LWL_QUICK_ARGUMENTS];
} lwl_procedure;

/* A call in progress. Nothing jumps or yields past one, so it can be on the C stack. */
typedef struct lwl_call {
    struct lwl_call *outer;
    lua_Unsigned number; /* among all the state's calls */
    lwl_procedure *procedure;
    lwl_crossing crossing;
    size_t first_lent; /* the result's place in the pool; the arguments' places follow */
    size_t argc;
    lw_value **argv;
    bool is_in_plugin; /* so its Lua frame is the running one, and its stack indices hold */

    /* The latest error in a callback, and the signal that the plugin was given for it. */
    int error;      /* a stack index */
    int error_text; /* a stack index */
    int error_code; /* 0 if there has been none */
} lwl_call;

/* The text of that signal. */
static inline const char *lwl_error_text(const lwl_call *call)
{
    lua_State *L = call->crossing.L;
    return lua_type(L, call->error_text) == LUA_TSTRING ? lua_tostring(L, call->error_text)
                                                        : "an error that has no text";
}

/* Calls the procedure with the whole stack, as its lua_CFunction. */
int lwl_call_in_full(lua_State *L, lwl_procedure *procedure);

/* Returns `procedure->result`, whatever it holds. */
int lwl_return_in_full(lua_State *L, lwl_procedure *procedure);

/* Whether a call in progress was given this very value. */
bool lwl_is_an_argument(const lwl_state *state, const lw_value *value);

/* Chooses the procedure's function, and makes the values that it needs; NULL if memory is short. */
lua_CFunction lwl_procedure_bind(lwl_procedure *procedure, lwl_state *state, lw_proc *proc);

void lwl_procedure_retire(lwl_procedure *procedure);

#endif
