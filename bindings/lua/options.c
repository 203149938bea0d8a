#include "bindings/lua/options.h"

#include <limits.h>
#include <string.h>

enum { SUBJECT = 1, OPTIONS };

static const char *check_c_string(lua_State *L, int index, int argument, const char *what)
{
    size_t length = 0;
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    if (!text || strlen(text) != length)
        luaL_argerror(L, argument, lua_pushfstring(L, "%s must be a string with no NUL", what));
    return text;
}

/* NULL if there is no such option, or it is not text. */
static const char **find_text(const char *name, lw_load_options *options,
                              lw_provider_options *search)
{
    const struct {
        const char *name;
        const char **field;
    } texts[] = {{"policy", &options->policy},
                 {"declarations", search ? NULL : &options->declarations},
                 {"id", search ? NULL : &options->id},
                 {"application", search ? &search->application : NULL},
                 {"paths", search ? &search->paths : NULL},
                 {"procedure", search ? &search->procedure : NULL},
                 {"returns", search ? &search->returns : NULL},
                 {"arguments", search ? &search->arguments : NULL}};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (strcmp(name, texts[i].name) == 0)
            return texts[i].field;
    return NULL;
}

/* Reads the key and the value on top of the stack. An unknown option is refused, since a misspelt
 * override would leave a plugin unprotected. */
static void read_option(lua_State *L, lw_load_options *options, lw_provider_options *search)
{
    const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
    const char **text = find_text(name, options, search);
    if (text) {
        *text = check_c_string(L, -1, OPTIONS, name);
    } else if (strcmp(name, "manifest_version") == 0) {
        lua_Integer version = lua_tointeger(L, -1);
        luaL_argcheck(L, version > 0 && version <= INT_MAX, OPTIONS,
                      "manifest_version must be a positive integer");
        options->manifest_version = (int)version;
    } else {
        luaL_argerror(L, OPTIONS,
                      lua_pushfstring(L, "unknown option '%s'", luaL_tolstring(L, -2, NULL)));
    }
}

const char *lwl_check_load(lua_State *L, const char *what, lw_load_options *options,
                           lw_provider_options *search)
{
    luaL_checktype(L, SUBJECT, LUA_TSTRING);
    const char *subject = check_c_string(L, SUBJECT, SUBJECT, what);
    *options = (lw_load_options){.size = sizeof *options};
    if (search)
        *search = (lw_provider_options){.size = sizeof *search};
    if (lua_isnoneornil(L, OPTIONS))
        return subject;
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, OPTIONS); lua_insert(L, -2))
        read_option(L, options, search);
    return subject;
}
