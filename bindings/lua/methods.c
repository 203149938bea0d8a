/* A method runs under lua_pcall with no continuation, so neither an error nor a yield can jump over
 * the plugin. That gets a signal instead, and can tidy up. */
#include "bindings/lua/methods.h"

#include "bindings/lua/call.h"
#include "bindings/lua/errors.h"
#include "bindings/lua/guests.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One descriptor's method, for every guest. */
typedef struct lwl_method {
    struct lwl_method *older;
    lw_proc *proc;
    char member[];
} lwl_method;

typedef struct callback {
    lwl_state *state;
    const lwl_method *method;
    size_t argc;
    lw_value **argv; /* the receiver first */
    lw_value *result;
} callback;

/* The stack of run_method starts with these. */
enum { CALLBACK = 1, RECEIVER };

static _Noreturn void raise_signal(lua_State *L, int code, const char *format, const char *member)
{
    lua_pushcfunction(L, lwl_new_signal);
    lua_pushinteger(L, code);
    lua_pushfstring(L, format, member);
    lua_call(L, 2, 1);
    lwl_throw(L);
}

/* A function stands for an object whose every method is that function, with no `self`. */
static void push_function_and_self(lua_State *L, const char *member)
{
    if (lua_isfunction(L, RECEIVER)) {
        lua_pushvalue(L, RECEIVER);
        return;
    }
    if (lua_getfield(L, RECEIVER, member) == LUA_TNIL)
        raise_signal(L, LW_SIGNAL_FUNCTION_NOT_FOUND, "the Lua object has no method '%s'", member);
    lua_pushvalue(L, RECEIVER);
}

/* As for a procedure, in reverse: the result, then the exposed scalars, where nil is no change. The
 * results start at `first`. */
static void store_results(lwl_crossing *crossing, const callback *back,
                          const lw_signature *signature, int first)
{
    lua_State *L = crossing->L;
    int last = lua_gettop(L);
    int next = first;
    luaL_checkstack(L, LUA_MINSTACK, "too many results");
    if (signature->result.kind != LW_KIND_VOID) {
        if (next > last)
            lua_pushnil(L);
        lwl_store(crossing, next++, signature->result, back->result);
    }
    for (size_t i = 1; i < back->argc; i++) {
        const lw_parameter *parameter = lwl_parameter(signature, i);
        if (!parameter->exposed)
            continue;
        crossing->name = parameter->name;
        crossing->position = next - first + 1;
        int index = parameter->type.dimensions ? RECEIVER + (int)i : next++;
        if (index <= last && !lua_isnil(L, index) && back->argv[i])
            lwl_store(crossing, index, parameter->type, back->argv[i]);
    }
}

static int run_method(lua_State *L)
{
    const callback *back = lua_touserdata(L, CALLBACK);
    const char *member = back->method->member;
    const lw_signature *signature = lw_describe(back->method->proc)->signature;
    lwl_crossing crossing = {.L = L,
                             .state = back->state,
                             .function = member,
                             .is_result = true,
                             .position = 1,
                             .name = ""};
    luaL_checkstack(L, 2 * (int)back->argc + LUA_MINSTACK, "too many arguments");
    if (!lwl_push_guest(L, back->state, back->argv[0]))
        raise_signal(L, LW_SIGNAL_REFERENCE_INVALID,
                     "the receiver of '%s' was lent to a call that has ended", member);
    for (size_t i = 1; i < back->argc; i++)
        lwl_push(&crossing, back->argv[i], lwl_parameter(signature, i)->type);

    /* The arguments stay below the call, for the exposed arrays to be read back. */
    int function = lua_gettop(L) + 1;
    push_function_and_self(L, member);
    for (int i = RECEIVER + 1; i < function; i++)
        lua_pushvalue(L, i);
    lua_call(L, lua_gettop(L) - function, LUA_MULTRET);
    store_results(&crossing, back, signature, function);
    return 0;
}

/* Pops an error, keeps it for the call to raise, and gives the plugin a signal for it. */
static lw_status signal_error(lw_vm *vm, lwl_call *call)
{
    lua_State *L = call->crossing.L;
    lua_copy(L, -1, call->error);
    lua_pushcfunction(L, lwl_error_to_signal);
    lua_insert(L, -2);
    int top = lua_gettop(L) - 2;
    if (lua_pcall(L, 1, 2, 0) == LUA_OK) {
        call->error_code = (int)lua_tointeger(L, -2);
        lua_copy(L, -1, call->error_text);
    } else {
        call->error_code = LW_SIGNAL_ERROR;
        lua_copy(L, call->error, call->error_text);
    }
    lua_settop(L, top);
    return lw_raise(vm, call->error_code, lwl_error_text(call));
}

/* Runs in the Lua frame of the innermost call, which has left it room on the stack. */
static lw_status call_method(lw_vm *vm, void *data, size_t argc, lw_value **argv, lw_value *result)
{
    lwl_state *state = lw_vm_data(vm);
    lwl_call *call = state->call;
    if (!call)
        return lw_raise(vm, LW_SIGNAL_REFERENCE_INVALID, "the receiver's call has ended");
    if (!call->is_in_plugin)
        return lw_raise(vm, LW_SIGNAL_REFERENCE_INVALID, "only a procedure can call a Lua object");
    lua_State *L = call->crossing.L;
    lua_pushcfunction(L, run_method);
    callback back = {state, data, argc, argv, result};
    lua_pushlightuserdata(L, &back);
    call->is_in_plugin = false;
    lw_status status = lua_pcall(L, 1, 0, 0) == LUA_OK ? LW_OK : signal_error(vm, call);
    call->is_in_plugin = true;
    return status;
}

static lw_proc *define(lwl_state *state, const char *member, lw_definition definition)
{
    lwl_method *method = malloc(sizeof *method + strlen(member) + 1);
    definition.data = method;
    if (!method || lw_define_method(state->vm, &definition, &method->proc) != LW_OK) {
        free(method);
        return NULL;
    }
    stpcpy(method->member, member);
    method->older = state->methods;
    state->methods = method;
    return method->proc;
}

static bool is_for(const lwl_method *method, const char *member, const char *returns,
                   const char *arguments)
{
    const lw_proc_info *info = lw_describe(method->proc);
    return strcmp(method->member, member) == 0 && strcmp(info->returns, returns) == 0 &&
           strcmp(info->arguments, arguments) == 0;
}

lw_proc *lwl_find_method(lw_vm *vm, const char *class_name, const char *member, const char *returns,
                         const char *arguments)
{
    if (strcmp(class_name, LWL_GUEST_CLASS) != 0)
        return NULL;
    lwl_state *state = lw_vm_data(vm);
    for (const lwl_method *method = state->methods; method; method = method->older)
        if (is_for(method, member, returns, arguments))
            return method->proc;

    /* A member may be called with several signatures, and each needs a name of its own. */
    char *name = NULL;
    if (asprintf(&name, "%s.%s(%s)%s", class_name, member, arguments, returns) < 0)
        return NULL;
    lw_proc *proc = define(state, member,
                           (lw_definition){.size = sizeof(lw_definition),
                                           .name = name,
                                           .returns = returns,
                                           .arguments = arguments,
                                           .policy = LW_REENTRANT,
                                           .function = call_method});
    free(name);
    return proc;
}

void lwl_methods_free(lwl_state *state)
{
    while (state->methods) {
        lwl_method *method = state->methods;
        state->methods = method->older;
        free(method);
    }
}
