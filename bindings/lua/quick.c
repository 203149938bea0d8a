/* Calls that pass only scalars and short arrays of them, outside any other call. No Lua object is
 * on loan to be called back, and Lua allocates nothing until the result has been read. So no Lua
 * code runs and no error is raised meanwhile: such a call needs no protection, and can use the same
 * values every time. */
#include "bindings/lua/call.h"

#include "bindings/lua/errors.h"
#include "bindings/lua/scalars.h"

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

static bool take_array(lua_State *L, lwl_procedure *procedure, int i)
{
    if (!lua_istable(L, i + 1))
        return false;
    size_t count = lua_rawlen(L, i + 1);
    lw_value *array = procedure->argv[i];
    if (!lwl_is_just_an_array(array, procedure->numbers[i]))
        lw_value_clear(array);
    return count <= LWL_SHORT_ARRAY && lw_set_child_count(array, count) == LW_OK &&
           lwl_take_elements(L, i + 1, procedure->types[i].kind, array, count) == count;
}

/* Takes argument `i`, counting from 0; false if it needs more than this. */
LWL_INLINE bool take(lua_State *L, lwl_procedure *procedure, int i, lwl_quick_type type)
{
    return type.is_array ? take_array(L, procedure, i)
                         : lwl_take(L, i + 1, type.kind, procedure->argv[i], procedure->numbers[i]);
}

/* The elements wait on the stack, because making the table may run a finaliser that calls the
 * procedure again. Making a string may too, so those are not for here. */
static bool give_array(lua_State *L, lwl_procedure *procedure)
{
    lw_kind kind = procedure->result_type.kind;
    lw_value *array = procedure->result;
    int count = (int)lw_child_count(array);
    procedure->gives_long_arrays = count > LWL_SHORT_ARRAY;
    if (kind == LW_KIND_STRING || procedure->gives_long_arrays ||
        !lwl_is_just_an_array(array, procedure->result_numbers) || !lua_checkstack(L, count + 2))
        return false;
    lua_pushnil(L);
    int table = lua_gettop(L);
    for (int i = 0; i < count; i++) {
        lw_value *child = lw_child(array, (size_t)i);
        if (!child || !lwl_give(L, kind, child, lw_value_numbers(child))) {
            lua_settop(L, table - 1);
            return false;
        }
    }
    lua_createtable(L, count, 0);
    lua_replace(L, table);
    for (int key = count; key > 0; key--)
        lua_rawseti(L, table, key);
    return true;
}

/* Returns the result to Lua. */
LWL_INLINE int give(lua_State *L, lwl_procedure *procedure, lwl_quick_type type)
{
    const lw_numbers *numbers = procedure->result_numbers;
    if (type.kind == LW_KIND_VOID && !numbers->more && !numbers->integer && numbers->real == 0)
        return 0;
    bool given = type.is_array ? give_array(L, procedure)
                               : type.kind != LW_KIND_VOID &&
                                     lwl_give(L, type.kind, procedure->result, numbers);
    if (LWL_UNLIKELY(!given))
        return lwl_return_in_full(L, procedure);
    if (type.kind == LW_KIND_STRING && lw_get_string_length(procedure->result) >= LWL_LONG_TEXT)
        lw_value_clear(procedure->result);
    return 1;
}

/* `every` is the type of all the arguments and of the result; or NULL if they differ. */
LWL_INLINE int call(lua_State *L, lwl_procedure *procedure, int argc, const lwl_quick_type *every)
{
    if (LWL_UNLIKELY(!procedure->proc || procedure->state->call ||
                     procedure->state->should_collect || (!every && procedure->gives_long_arrays)))
        return lwl_call_in_full(L, procedure);
#pragma GCC unroll 2
    for (int i = 0; i < argc; i++)
        if (LWL_UNLIKELY(!take(L, procedure, i, every ? *every : procedure->types[i])))
            return lwl_call_in_full(L, procedure);
    if (LWL_UNLIKELY(lw_call(procedure->proc, (size_t)argc, procedure->argv, procedure->result)))
        return fail(L, procedure);
    return give(L, procedure, every ? *every : procedure->result_type);
}

static int call_mixed(lua_State *L)
{
    lwl_procedure *procedure = this_procedure(L);
    return call(L, procedure, procedure->argc, NULL);
}

/* The commonest signatures have functions of their own, which look no type up. */
#define DEFINE_CALL(name, argc, every)                                                             \
    static int name(lua_State *L)                                                                  \
    {                                                                                              \
        return call(L, this_procedure(L), argc, &(lwl_quick_type){.kind = (every)});               \
    }
DEFINE_CALL(call_one_int, 1, LW_KIND_INT)
DEFINE_CALL(call_two_ints, 2, LW_KIND_INT)
DEFINE_CALL(call_one_float, 1, LW_KIND_FLOAT)
DEFINE_CALL(call_two_floats, 2, LW_KIND_FLOAT)
DEFINE_CALL(call_one_string, 1, LW_KIND_STRING)

static lua_CFunction choose_call(const lwl_procedure *procedure)
{
    static const lua_CFunction uniform[LW_KIND_OBJECT + 1][LWL_QUICK_ARGUMENTS + 1] = {
        [LW_KIND_INT] = {NULL, call_one_int, call_two_ints},
        [LW_KIND_FLOAT] = {NULL, call_one_float, call_two_floats},
        [LW_KIND_STRING] = {NULL, call_one_string}};
    lwl_quick_type result = procedure->result_type;
    lua_CFunction chosen = result.is_array ? NULL : uniform[result.kind][procedure->argc];
    for (int i = 0; i < procedure->argc; i++)
        if (procedure->types[i].is_array || procedure->types[i].kind != result.kind)
            chosen = NULL;
    return chosen ? chosen : call_mixed;
}

static bool is_flat(lw_type type)
{
    return type.dimensions <= 1 && lwl_is_scalar(type.kind);
}

static lwl_quick_type quick_type(lw_type type)
{
    return (lwl_quick_type){type.kind, type.dimensions > 0};
}

static bool is_quick(const lw_signature *signature)
{
    if (!signature || signature->maximum > LWL_QUICK_ARGUMENTS)
        return false;
    if (signature->result.c && signature->result.c->form != LW_C_NUMBER) /* it may be nil */
        return false;
    for (size_t i = 0; i < signature->count; i++)
        if (signature->parameters[i].exposed || !is_flat(signature->parameters[i].type))
            return false;
    return signature->result.kind == LW_KIND_VOID || is_flat(signature->result);
}

lua_CFunction lwl_procedure_bind(lwl_procedure *procedure, lwl_state *state, lw_proc *proc)
{
    *procedure = (lwl_procedure){.proc = proc, .state = state};
    const lw_signature *signature = lw_describe(proc)->signature;
    if (!is_quick(signature))
        return call_anything;

    procedure->argc = (int)signature->count;
    procedure->result_type = quick_type(signature->result);
    procedure->result = lw_value_create(state->vm);
    procedure->result_numbers = lw_value_numbers(procedure->result);
    bool complete = procedure->result;
    for (int i = 0; i < procedure->argc; i++) {
        procedure->types[i] = quick_type(signature->parameters[i].type);
        procedure->argv[i] = lw_value_create(state->vm);
        procedure->numbers[i] = lw_value_numbers(procedure->argv[i]);
        complete = complete && procedure->argv[i];
    }
    return complete ? choose_call(procedure) : NULL;
}

void lwl_procedure_retire(lwl_procedure *procedure)
{
    lw_value_destroy(procedure->result);
    for (int i = 0; i < procedure->argc; i++)
        lw_value_destroy(procedure->argv[i]);
    *procedure = (lwl_procedure){0};
}
