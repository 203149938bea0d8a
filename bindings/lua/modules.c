/* A module can put its functions anywhere: in results, metatables, upvalues, the registry, or a
 * callback's arguments. No search would find them all, but it has only two ways to make one. So its
 * calls of those two come here, and each function is wrapped as it is made.
 *
 * Like the statics that it protects, this belongs to the library and lasts as long as the process.
 */
#include "bindings/lua/modules.h"

#include "bindings/lua/gate.h"
#include "bindings/lua/imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct module {
    const struct module *older;
    void *library;
    lwl_mapping mapping;
    lw_gate *gate;
} module;

/* Written on the lane. Atomic for a luaopen function that a plain `require` runs off it. */
static const module *_Atomic newest;

/* NULL, which still takes the lane, for a function from a library that the module uses. */
static lw_gate *gate_of(lua_CFunction function)
{
    for (const module *each = newest; each; each = each->older)
        if (lwl_mapping_contains(&each->mapping, (uintptr_t)function))
            return each->gate;
    return NULL;
}

/* Stands in for lua_pushcclosure. A function with no upvalues has one wrapper, so that it still
 * equals itself, and pushing it again allocates nothing. */
static void push_gated_closure(lua_State *L, lua_CFunction function, int upvalues)
{
    luaL_checkstack(L, 2, NULL);
    const void *key = (const void *)function;
    if (upvalues == 0) {
        if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) == LUA_TFUNCTION)
            return;
        lua_pop(L, 1);
    }
    lua_pushcclosure(L, function, upvalues);
    lwl_wrap(L, gate_of(function));
    if (upvalues == 0) {
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, key);
    }
}

/* Stands in for luaL_setfuncs. */
static void set_gated_functions(lua_State *L, const luaL_Reg *functions, int upvalues)
{
    luaL_checkstack(L, upvalues + 1, "too many upvalues");
    for (; functions->name; functions++) {
        if (functions->func) {
            for (int i = 0; i < upvalues; i++)
                lua_pushvalue(L, -upvalues);
            push_gated_closure(L, functions->func, upvalues);
        } else {
            lua_pushboolean(L, false);
        }
        lua_setfield(L, -upvalues - 2, functions->name);
    }
    lua_pop(L, upvalues);
}

static const char *redirect(const lwl_mapping *mapping)
{
    int closures = lwl_redirect(mapping, "lua_pushcclosure", (void (*)(void))push_gated_closure);
    int tables = lwl_redirect(mapping, "luaL_setfuncs", (void (*)(void))set_gated_functions);
    if (closures < 0 || tables < 0)
        return strerror(errno);
    return closures + tables > 0 ? NULL : "it makes no functions with this program's Lua";
}

/* Gives NULL, or why the library cannot be gated. */
static const char *adopt(void *library, const char *name)
{
    module *added = malloc(sizeof *added);
    if (!added)
        return lw_status_text(LW_NO_MEMORY);
    *added = (module){newest, library, lwl_find_mapping(library), NULL};
    lw_gate_options options = {.size = sizeof options, .policy = LW_LEGACY, .name = name};
    lw_status status = lw_gate_create(&options, &added->gate);
    const char *problem = status == LW_OK ? redirect(&added->mapping) : lw_status_text(status);
    if (problem) {
        lw_gate_destroy(added->gate);
        free(added);
    } else {
        newest = added;
    }
    return problem;
}

static bool is_gated(const void *library)
{
    for (const module *each = newest; each; each = each->older)
        if (each->library == library)
            return true;
    return false;
}

/* A library that is already mapped may have made functions, which nothing could find. */
static const char *open_gated(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library) {
        bool gated = is_gated(library);
        dlclose(library);
        return gated ? NULL : "it has already been loaded without a gate";
    }
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return dlerror();
    const char *problem = adopt(library, name);
    if (problem)
        dlclose(library);
    return problem;
}

/* Pushes the file that package.cpath gives for a name, and the places that were tried. */
static const char *search(lua_State *L, const char *name, size_t length)
{
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(L, -1, "package");
    lua_getfield(L, -1, "searchpath");
    lua_pushlstring(L, name, length);
    lua_getfield(L, -3, "cpath");
    lua_call(L, 2, 2);
    return lua_tostring(L, -2);
}

/* Runs on the lane, and so do the library's constructors and its luaopen function. */
static int require_gated(lua_State *L)
{
    const char *name = lua_tostring(L, 1);
    size_t root = strcspn(name, ".");
    /* As for `require`, "a.b" may be in a library of its own or in that of "a". */
    const char *path = search(L, name, strlen(name));
    int tried = lua_gettop(L);
    if (!path && name[root])
        path = search(L, name, root);
    if (!path)
        return luaL_error(L, "C module '%s' not found:\n\t%s", name, lua_tostring(L, tried));
    const char *problem = open_gated(path, name);
    if (problem)
        return luaL_error(L, "cannot gate module '%s' from file '%s': %s", name, path, problem);
    lua_getglobal(L, "require");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

int lwl_gate(lua_State *L)
{
    size_t length = 0;
    const char *name = luaL_checklstring(L, 1, &length);
    luaL_argcheck(L, strlen(name) == length, 1, "the name has a NUL in it");
    lua_settop(L, 1);
    lua_pushcfunction(L, require_gated);
    lua_insert(L, 1);
    return lwl_call_inside(L, NULL);
}
