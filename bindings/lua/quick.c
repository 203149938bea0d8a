/* Calls that pass only scalars, outside any other call. No Lua object is on loan to be called back,
 * and Lua allocates nothing until the result is pushed. So no Lua code runs and no error is raised
 * meanwhile: such a call needs no protection, and can use the same values every time. */
#include "bindings/lua/call.h"

#include "bindings/lua/errors.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static lwl_procedure *this_procedure(lua_State *L)
{
    return lua_touserdata(L, lua_upvalueindex(1));
}

static int call_anything(lua_State *L)
{
    return lwl_call_in_full(L, this_procedure(L));
}

static __attribute__((cold)) int fail(lua_State *L, const lwl_procedure *procedure)
{
    lwl_push_failure(L, procedure->state->vm, 1);
    return lua_error(L);
}

static bool take_string(lua_State *L, int index, lw_value *value)
{
    if (lua_type(L, index) != LUA_TSTRING)
        return false;
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    lw_value_clear(value);
    return length < LWL_LONG_TEXT && lw_set_string_n(value, text, length) == LW_OK;
}

/* Takes argument `i`, counting from 0; false if it needs more than this. */
ALWAYS_INLINE bool take(lua_State *L, lwl_procedure *procedure, int i, lw_kind kind)
{
    if (kind == LW_KIND_STRING)
        return take_string(L, i + 1, procedure->argv[i]);
    lw_numbers *numbers = procedure->numbers[i];
    if (UNLIKELY(numbers->more))
        lw_value_clear(procedure->argv[i]);
    int suits = 0;
    if (kind == LW_KIND_INT) {
        numbers->real = 0;
        numbers->integer = lua_tointegerx(L, i + 1, &suits);
    } else if (kind == LW_KIND_FLOAT) {
        numbers->integer = 0;
        numbers->real = lua_tonumberx(L, i + 1, &suits);
    } else {
        numbers->real = 0;
        numbers->integer = lua_toboolean(L, i + 1);
        suits = lua_isboolean(L, i + 1);
    }
    return suits;
}

/* Pushes the result as its declared kind; false if that slot is blank, or there may be a payload.
 */
ALWAYS_INLINE bool give(lua_State *L, lw_kind kind, const lwl_procedure *procedure)
{
    const lw_numbers *numbers = procedure->result_numbers;
    if (UNLIKELY(kind == LW_KIND_STRING ? lwl_has_hooks(procedure->result) : numbers->more))
        return false;
    switch (kind) {
    case LW_KIND_INT:
        lua_pushinteger(L, numbers->integer);
        return numbers->integer != 0;
    case LW_KIND_FLOAT:
        lua_pushnumber(L, numbers->real);
        return numbers->real != 0;
    case LW_KIND_BOOLEAN:
        lua_pushboolean(L, numbers->integer != 0);
        return numbers->integer != 0;
    case LW_KIND_STRING: {
        size_t length = lw_get_string_length(procedure->result);
        if (length == 0)
            return false;
        lua_pushlstring(L, lw_get_string(procedure->result), length);
        if (UNLIKELY(length >= LWL_LONG_TEXT))
            lw_value_clear(procedure->result);
        return true;
    }
    default:
        return false;
    }
}

/* For a result that `give` has declined. */
ALWAYS_INLINE int give_blank(lua_State *L, lw_kind kind, lwl_procedure *procedure)
{
    const lw_numbers *numbers = procedure->result_numbers;
    if (UNLIKELY(numbers->more || numbers->integer || numbers->real != 0))
        return lwl_return_in_full(L, procedure);
    if (kind == LW_KIND_STRING)
        lua_pushliteral(L, "");
    return kind != LW_KIND_VOID;
}

ALWAYS_INLINE int call(lua_State *L, lwl_procedure *procedure, int argc, bool only_ints)
{
    if (UNLIKELY(!procedure->proc || procedure->state->call || procedure->state->should_collect))
        return lwl_call_in_full(L, procedure);
#pragma GCC unroll 2
    for (int i = 0; i < argc; i++)
        if (UNLIKELY(!take(L, procedure, i, only_ints ? LW_KIND_INT : procedure->kinds[i])))
            return lwl_call_in_full(L, procedure);
    if (UNLIKELY(lw_call(procedure->proc, (size_t)argc, procedure->argv, procedure->result)))
        return fail(L, procedure);
    lw_kind kind = only_ints ? LW_KIND_INT : procedure->result_kind;
    return give(L, kind, procedure) ? 1 : give_blank(L, kind, procedure);
}

static int call_scalars(lua_State *L)
{
    lwl_procedure *procedure = this_procedure(L);
    return call(L, procedure, procedure->argc, false);
}

static int call_one_int(lua_State *L)
{
    return call(L, this_procedure(L), 1, true);
}

static int call_two_ints(lua_State *L)
{
    return call(L, this_procedure(L), 2, true);
}

static bool is_scalar(lw_type type)
{
    return type.dimensions == 0 && (type.kind == LW_KIND_INT || type.kind == LW_KIND_FLOAT ||
                                    type.kind == LW_KIND_BOOLEAN || type.kind == LW_KIND_STRING);
}

static bool is_quick(const lw_signature *signature)
{
    if (!signature || signature->maximum > LWL_QUICK_ARGUMENTS)
        return false;
    for (size_t i = 0; i < signature->count; i++)
        if (signature->parameters[i].exposed || !is_scalar(signature->parameters[i].type))
            return false;
    return signature->result.kind == LW_KIND_VOID || is_scalar(signature->result);
}

lua_CFunction lwl_procedure_bind(lwl_procedure *procedure, lwl_state *state, lw_proc *proc)
{
    *procedure = (lwl_procedure){.proc = proc, .state = state};
    const lw_signature *signature = lw_describe(proc)->signature;
    if (!is_quick(signature))
        return call_anything;

    procedure->argc = (int)signature->count;
    procedure->result_kind = signature->result.kind;
    procedure->result = lw_value_create(state->vm);
    procedure->result_numbers = lw_value_numbers(procedure->result);
    bool complete = procedure->result;
    bool only_ints = procedure->result_kind == LW_KIND_INT;
    for (int i = 0; i < procedure->argc; i++) {
        procedure->kinds[i] = signature->parameters[i].type.kind;
        procedure->argv[i] = lw_value_create(state->vm);
        procedure->numbers[i] = lw_value_numbers(procedure->argv[i]);
        complete = complete && procedure->argv[i];
        only_ints = only_ints && procedure->kinds[i] == LW_KIND_INT;
    }
    if (!complete)
        return NULL;
    if (only_ints && procedure->argc == 1)
        return call_one_int;
    return only_ints && procedure->argc == 2 ? call_two_ints : call_scalars;
}

void lwl_procedure_retire(lwl_procedure *procedure)
{
    lw_value_destroy(procedure->result);
    for (int i = 0; i < procedure->argc; i++)
        lw_value_destroy(procedure->argv[i]);
    *procedure = (lwl_procedure){0};
}
