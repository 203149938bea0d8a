#include "bindings/lua/plugins.h"

#include "bindings/lua/call.h"
#include "bindings/lua/errors.h"
#include "bindings/lua/options.h"

#include <laneway/later.h>

#include <stdio.h>
#include <string.h>

#define PLUGIN_TYPE "laneway.plugin"

/* A userdata that each of its functions keeps. While the plugin is loaded the registry has it too,
 * under `plugin`. Its user value is the table of functions, once that is complete. */
typedef struct lwl_plugin {
    struct lwl_plugin *older;
    lw_plugin *plugin; /* NULL once it is unloaded */
    size_t count;
    lwl_procedure procedures[];
} lwl_plugin;

static void retire(lwl_state *state, lwl_plugin *record)
{
    for (size_t i = 0; i < record->count; i++)
        lwl_procedure_retire(&record->procedures[i]);
    record->plugin = NULL;
    lwl_plugin **link = &state->plugins;
    while (*link != record)
        link = &(*link)->older;
    *link = record->older;
}

void lwl_plugins_retire(lwl_state *state)
{
    while (state->plugins)
        retire(state, state->plugins);
}

enum { COMPLAINT_SIZE = 256 };

static void note_unmatched(void *complaint, const char *target, bool from_environment)
{
    if (!from_environment)
        snprintf(complaint, COMPLAINT_SIZE, "the policy's target \"%.128s\" names nothing loaded",
                 target);
}

/* Pushes the plugin's record, which the first call makes. */
static lwl_plugin *push_record(lua_State *L, lwl_state *state, lw_plugin *plugin)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, plugin) == LUA_TUSERDATA)
        return lua_touserdata(L, -1);
    lua_pop(L, 1);
    size_t count = lw_plugin_describe(plugin)->proc_count;
    lwl_plugin *record = lua_newuserdatauv(L, sizeof *record + count * sizeof(lwl_procedure), 1);
    memset(record->procedures, 0, count * sizeof(lwl_procedure));
    luaL_newmetatable(L, PLUGIN_TYPE);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, plugin);
    *record = (lwl_plugin){state->plugins, plugin, count};
    state->plugins = record;
    return record;
}

/* Adds the function on top of the stack under its name without the namespace. A name that two
 * procedures would have becomes false. */
static void add_short_name(lua_State *L, int table, const char *name)
{
    const char *dot = strchr(name, '.');
    if (!dot)
        return;
    if (lua_getfield(L, table, dot + 1) == LUA_TNIL)
        lua_pushvalue(L, -2);
    else
        lua_pushboolean(L, false);
    lua_setfield(L, table, dot + 1);
    lua_pop(L, 1);
}

/* Pushes the table of functions for the record on top of the stack. */
static void push_functions(lua_State *L, lwl_state *state, lwl_plugin *record)
{
    int owner = lua_gettop(L);
    int table = owner + 1;
    int by_name = owner + 2;
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < record->count; i++) {
        lwl_procedure *procedure = &record->procedures[i];
        lw_proc *proc = lw_plugin_proc(record->plugin, i);
        const char *name = lw_describe(proc)->name;
        lwl_procedure_retire(procedure); /* from a load that ran out of memory */
        lua_CFunction function = lwl_procedure_bind(procedure, state, proc);
        if (!function)
            lwl_raise(L, LW_NO_MEMORY, lw_status_text(LW_NO_MEMORY));
        lua_pushlightuserdata(L, procedure);
        lua_pushvalue(L, owner);
        lua_pushcclosure(L, function, 2);
        add_short_name(L, table, name);
        lua_setfield(L, by_name, name);
    }
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_toboolean(L, -1))
            continue;
        lua_pushvalue(L, -2);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    for (lua_pushnil(L); lua_next(L, by_name); lua_rawset(L, table)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_settop(L, table);
}

/* A Lua function from the state and a plugin to its table of functions. */
static int push_plugin(lua_State *L)
{
    lwl_state *state = lua_touserdata(L, 1);
    lwl_plugin *record = push_record(L, state, lua_touserdata(L, 2));
    if (lua_getiuservalue(L, -1, 1) == LUA_TTABLE)
        return 1;
    lua_pop(L, 1);
    push_functions(L, state, record);
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, -3);
    lua_setfield(L, -2, PLUGIN_TYPE);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -3, 1);
    return 1;
}

/* Gives the table of functions for what a load has just given. */
static int finish_load(lua_State *L, lwl_state *state, lw_status status, lw_plugin *plugin,
                       const char *policy)
{
    char complaint[COMPLAINT_SIZE] = "";
    if (status != LW_OK ||
        lw_unmatched_targets(state->vm, policy, note_unmatched, complaint) != LW_OK) {
        lwl_push_failure(L, state->vm, 1);
        return lua_error(L);
    }
    if (*complaint) {
        if (lua_rawgetp(L, LUA_REGISTRYINDEX, plugin) == LUA_TNIL)
            lw_unload(plugin);
        lwl_raise(L, LW_BAD_POLICY, complaint);
    }

    lua_pushcfunction(L, push_plugin);
    lua_pushlightuserdata(L, state);
    lua_pushlightuserdata(L, plugin);
    lwl_call_undisturbed(L, 2, 1);
    return 1;
}

int lwl_load(lua_State *L)
{
    lwl_state *state = lwl_open_state(L);
    lw_load_options options;
    const char *path = lwl_check_load(L, "the path", &options, NULL);
    lw_plugin *plugin = NULL;
    lw_status status = lw_load(state->vm, path, &options, &plugin);
    return finish_load(L, state, status, plugin, options.policy);
}

int lwl_load_provider(lua_State *L)
{
    lwl_state *state = lwl_open_state(L);
    lw_load_options options;
    lw_provider_options search;
    const char *id = lwl_check_load(L, "the id", &options, &search);
    lw_plugin *plugin = NULL;
    lw_status status = lw_load_provider(state->vm, id, &search, &options, &plugin);
    return finish_load(L, state, status, plugin, options.policy);
}

bool lwl_push_function(lua_State *L, const lwl_state *state, const lw_proc *proc)
{
    const char *name = lw_describe(proc)->name;
    for (const lwl_plugin *record = state->plugins; record; record = record->older) {
        if (lw_plugin_find(record->plugin, name) != proc)
            continue;
        lua_rawgetp(L, LUA_REGISTRYINDEX, record->plugin);
        if (lua_getiuservalue(L, -1, 1) != LUA_TTABLE)
            return false;
        lua_getfield(L, -1, name);
        return true;
    }
    return false;
}

static bool is_in_a_call(const lwl_state *state, const lwl_plugin *record)
{
    for (const lwl_call *call = state->call; call; call = call->outer)
        for (size_t i = 0; i < record->count; i++)
            if (call->procedure == &record->procedures[i])
                return true;
    return false;
}

int lwl_unload(lua_State *L)
{
    lwl_state *state = lua_touserdata(L, lua_upvalueindex(1));
    lwl_plugin *record =
        luaL_getmetafield(L, 1, PLUGIN_TYPE) ? luaL_testudata(L, -1, PLUGIN_TYPE) : NULL;
    if (!record)
        return luaL_typeerror(L, 1, "plugin");
    lw_plugin *plugin = record->plugin;
    if (!plugin)
        return 0;
    if (is_in_a_call(state, record))
        lwl_raise(L, LW_BUSY, "the plugin cannot be unloaded while it is in a call");
    retire(state, record);
    lwl_pool_drain(&state->pool);
    lw_vm_collect(state->vm);
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, plugin);
    lw_unload(plugin);
    return 0;
}

static const lwl_procedure *check_procedure(lua_State *L)
{
    bool is_ours = lua_iscfunction(L, 1) && lua_getupvalue(L, 1, 2) &&
                   luaL_testudata(L, -1, PLUGIN_TYPE) && lua_getupvalue(L, 1, 1);
    luaL_argexpected(L, is_ours, 1, "plugin's function");
    return lua_touserdata(L, -1);
}

static int push_description(lua_State *L)
{
    const lw_proc_info *info = lw_describe(lua_touserdata(L, 1));
    const char *const fields[][2] = {
        {"name", info->name},           {"returns", info->returns},
        {"arguments", info->arguments}, {"declared", lw_declaration_name(info->declared)},
        {"policy", info->policy_name},  {"reason", info->reason},
        {"problem", info->problem}};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        lua_pushstring(L, fields[i][1]);
        lua_setfield(L, -2, fields[i][0]);
    }
    return 1;
}

int lwl_describe(lua_State *L)
{
    lw_proc *proc = check_procedure(L)->proc;
    luaL_argcheck(L, proc, 1, "its plugin has been unloaded");
    lua_pushcfunction(L, push_description);
    lua_pushlightuserdata(L, proc);
    lwl_call_undisturbed(L, 1, 1);
    return 1;
}
