#include "bindings/lua/call.h"

#include "bindings/lua/errors.h"
#include "bindings/lua/guests.h"

#include <laneway/later.h>

#include <string.h>

/* For one conversion, or for a callback to start and its error to be dealt with. */
enum { WORKING_STACK = 16 };

enum { FEW_ARGUMENTS = 8 };

static lw_value *borrow(lwl_call *call)
{
    lwl_state *state = call->crossing.state;
    lw_value *value = lwl_pool_lend(&state->pool, state->vm);
    if (!value)
        lwl_raise(call->crossing.L, LW_NO_MEMORY, lw_status_text(LW_NO_MEMORY));
    return value;
}

/* An omitted argument is left for Laneway to fill in, unless it has to be read back. */
static lw_value *take_default(lwl_crossing *crossing, const lw_parameter *parameter,
                              lw_value *value)
{
    if (!parameter->exposed)
        return NULL;
    lw_value_clear(value);
    if (parameter->fallback) {
        lua_pushstring(crossing->L, parameter->fallback);
        lwl_store(crossing, lua_gettop(crossing->L), parameter->type, value);
        lua_pop(crossing->L, 1);
    }
    return value;
}

static lw_value *take_argument(lwl_call *call, const lw_parameter *parameter, int index, int given)
{
    lwl_crossing *crossing = &call->crossing;
    crossing->position = index;
    crossing->name = parameter->name;
    lw_value *value = borrow(call);
    int type = index <= given ? lua_type(crossing->L, index) : LUA_TNONE;
    if (parameter->optional && (type == LUA_TNONE || type == LUA_TNIL))
        return take_default(crossing, parameter, value);
    if (type == LUA_TNONE)
        lwl_refuse(crossing, "value expected");
    if (type == LUA_TNIL && parameter->type.c && parameter->type.c->form != LW_C_NUMBER) {
        lw_value_clear(value);
        lwl_check(crossing, lw_set_class(value, LW_NULL_CLASS));
        return value;
    }
    lw_value *own =
        type == LUA_TUSERDATA ? lwl_object_value(crossing, index, parameter->type) : NULL;
    if (own)
        return own;
    lwl_store(crossing, index, parameter->type, value);
    return value;
}

/* Extra arguments are dropped, as Lua's own functions drop them. */
static size_t count_arguments(const lw_signature *signature, size_t given)
{
    if (signature->maximum != SIZE_MAX)
        return signature->count;
    return given < signature->count ? signature->count - 1 : given;
}

/* A callback's own error is raised again if the plugin did no more than pass it on. */
static _Noreturn void raise_failure(const lwl_call *call)
{
    lua_State *L = call->crossing.L;
    const lw_vm *vm = call->crossing.state->vm;
    if (call->error_code && call->error_code == lw_vm_signal(vm) &&
        strcmp(lwl_error_text(call), lw_vm_signal_detail(vm)) == 0) {
        lua_pushvalue(L, call->error);
        lwl_throw(L);
    }
    lwl_push_failure(L, vm, 2);
    lua_pushvalue(L, call->error);
    lua_setfield(L, -2, "cause");
    lwl_throw(L);
}

/* Writes arrays back, and pushes the other exposed arguments. */
static void give_back_exposed(lwl_call *call, const lw_signature *signature, int given)
{
    lwl_crossing *crossing = &call->crossing;
    lua_State *L = crossing->L;
    for (size_t i = 0; i < call->argc; i++) {
        const lw_parameter *parameter = lwl_parameter(signature, i);
        if (!parameter->exposed)
            continue;
        luaL_checkstack(L, WORKING_STACK, "too many results");
        int index = (int)i + 1;
        size_t place = call->first_lent + 1 + i;
        if (parameter->type.dimensions) {
            if (index <= given && lua_istable(L, index))
                lwl_fill(crossing, index, call->argv[i], parameter->type);
        } else if (call->argv[i] == crossing->state->pool.values[place]) {
            lwl_push_lent(crossing, place, parameter->type);
        } else {
            lua_pushvalue(L, index);
        }
    }
}

/* Puts the result before the `further` results on the stack, and gives how many there then are.
 * What a .void procedure returns is dropped if it would displace them. */
static int give_result(lwl_call *call, lw_type type, int further)
{
    lwl_crossing *crossing = &call->crossing;
    const lw_value *result = crossing->state->pool.values[call->first_lent];
    if (type.kind == LW_KIND_VOID && (further || !lwl_slots(result)))
        return further;
    lwl_push_lent(crossing, call->first_lent, type);
    if (further)
        lua_insert(crossing->L, -1 - further);
    return further + 1;
}

/* Replaces the call, on top of the stack, with the places that it needs there. */
static lwl_call *begin(lua_State *L)
{
    lwl_call *call = lua_touserdata(L, -1);
    int top = lua_gettop(L);
    lua_pop(L, 1);
    call->error = top;
    call->error_text = top + 1;
    lua_settop(L, call->error_text); /* LUA_MINSTACK covers this and WORKING_STACK */
    return call;
}

static void collect(lwl_state *state)
{
    if (!state->should_collect)
        return;
    state->should_collect = false;
    lw_vm_collect(state->vm);
}

static int run_call(lua_State *L)
{
    lwl_call *call = begin(L);
    int given = call->error - 1;
    collect(call->crossing.state);
    const lw_proc_info *info = lw_describe(call->procedure->proc);
    const lw_signature *signature = info->signature;
    if (!signature)
        lwl_raise(L, LW_BAD_SIGNATURE, info->problem);
    call->crossing.function = info->name;

    size_t argc = count_arguments(signature, (size_t)given);
    if (argc > FEW_ARGUMENTS)
        call->argv = lua_newuserdatauv(L, argc * sizeof *call->argv, 0);
    lw_value *result = borrow(call);
    for (size_t i = 0; i < argc; call->argc = ++i)
        call->argv[i] = take_argument(call, lwl_parameter(signature, i), (int)i + 1, given);
    call->is_in_plugin = true;
    lw_status status = lw_call(call->procedure->proc, argc, call->argv, result);
    call->is_in_plugin = false;
    if (status != LW_OK)
        raise_failure(call);

    int top = lua_gettop(L);
    give_back_exposed(call, signature, given);
    return give_result(call, signature->result, lua_gettop(L) - top);
}

/* The procedure's value changes places with one of the pool's, which an object can take. Finalisers
 * leave it alone until then, because no call inside another is quick. */
static int run_return(lua_State *L)
{
    lwl_call *call = lua_touserdata(L, -1);
    lwl_procedure *procedure = call->procedure;
    lw_value *spare = borrow(call);
    lw_value_clear(spare);
    procedure->state->pool.values[call->first_lent] = procedure->result;
    procedure->result = spare;
    procedure->result_numbers = lw_value_numbers(spare);
    return give_result(begin(L), lw_describe(procedure->proc)->signature->result, 0);
}

static bool is_long(const lw_value *value)
{
    return lw_get_string_length(value) >= LWL_LONG_TEXT || lw_child_count(value) > LWL_SHORT_ARRAY;
}

/* Arguments that can hold no objects stay as they are, for the next call to use their memory. So
 * does a long result: if it went now, its pages would go back to the system and be faulted in again
 * for the next call. */
static void give_back_values(const lwl_call *call, bool failed)
{
    lwl_pool *pool = &call->crossing.state->pool;
    bool clear_all = failed || call->crossing.saw_objects;
    while (pool->lent > call->first_lent) {
        lw_value *value = pool->values[--pool->lent];
        bool is_result = pool->lent == call->first_lent;
        if (clear_all || (is_result && !is_long(value)))
            lw_value_clear(value);
    }
}

static void unlink_innermost(lwl_state *const *state)
{
    (*state)->call = (*state)->call->outer;
}

/* The state may outlive a thread that is cancelled in the call, and must not keep its stack. */
static int run_as_innermost(lua_State *L, lwl_call *call)
{
    __attribute__((cleanup(unlink_innermost))) lwl_state *const state = call->crossing.state;
    state->call = call;
    return lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
}

static int protect(lua_State *L, lwl_procedure *procedure, lua_CFunction run)
{
    lwl_state *state = procedure->state;
    lw_value *few[FEW_ARGUMENTS];
    lwl_call call = {.outer = state->call,
                     .number = ++state->calls,
                     .procedure = procedure,
                     .crossing = {.L = L, .state = state},
                     .first_lent = state->pool.lent,
                     .argv = few};
    lua_pushcfunction(L, run);
    lua_insert(L, 1);
    lua_pushlightuserdata(L, &call);
    lua_Integer guests = state->guests;
    int status = run_as_innermost(L, &call);
    lwl_dismiss_guests(L, state, guests);
    give_back_values(&call, status != LUA_OK);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

int lwl_call_in_full(lua_State *L, lwl_procedure *procedure)
{
    if (!procedure->proc)
        lwl_raise(L, LW_NOT_FOUND, "the function's plugin has been unloaded");
    return protect(L, procedure, run_call);
}

int lwl_return_in_full(lua_State *L, lwl_procedure *procedure)
{
    return protect(L, procedure, run_return);
}

bool lwl_is_an_argument(const lwl_state *state, const lw_value *value)
{
    for (const lwl_call *call = state->call; call; call = call->outer)
        for (size_t i = 0; i < call->argc; i++)
            if (call->argv[i] == value)
                return true;
    return false;
}
