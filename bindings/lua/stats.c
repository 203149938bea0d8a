/* Laneway writes into a userdata, so that no Lua error can jump out of it. Other threads may add
 * records at any time, so each function tries until the room that it made is enough. */
#include "bindings/lua/stats.h"

#include <laneway/stats.h>

#include <string.h>

typedef struct page {
    char *text;
    size_t room;
    size_t length; /* more than `room` if it did not fit */
} page;

static int enable(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TBOOLEAN);
    lw_stats_enable(lua_toboolean(L, 1));
    return 0;
}

static int reset(lua_State *L)
{
    (void)L;
    lw_stats_reset();
    return 0;
}

static void push_record(lua_State *L, const lw_stats *record)
{
    const struct {
        const char *name;
        uint64_t count;
    } fields[] = {{"calls", record->calls},
                  {"held_ns", record->held_ns},
                  {"waits", record->waits},
                  {"waited_ns", record->waited_ns},
                  {"waits_caused", record->waits_caused},
                  {"caused_ns", record->caused_ns},
                  {"mode_changes", record->mode_changes}};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        lua_pushinteger(L, (lua_Integer)fields[i].count);
        lua_setfield(L, -2, fields[i].name);
    }
}

static int read_records(lua_State *L)
{
    lw_stats *records = NULL;
    size_t room = 0;
    size_t count = 0;
    while ((count = lw_stats_read(records, room)) > room) {
        room = count;
        records = lua_newuserdatauv(L, room * sizeof *records, 0);
        lua_insert(L, 1);
        lua_settop(L, 1);
    }
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; records && i < count; i++) {
        push_record(L, &records[i]);
        if (i == 0) /* the process-wide lane */
            lua_replace(L, -2);
        else
            lua_setfield(L, -3, records[i].name);
    }
    return 2;
}

static void add_line(void *data, const char *line)
{
    page *out = data;
    size_t length = strlen(line);
    if (out->length + length < out->room)
        *stpcpy(out->text + out->length, line) = '\n';
    out->length += length + 1;
}

static int format(lua_State *L)
{
    page out = {0};
    do {
        lua_settop(L, 0);
        size_t room = 2 * out.length;
        out = (page){lua_newuserdatauv(L, room, 0), room, 0};
        lw_stats_print(add_line, &out);
    } while (out.length > out.room);
    lua_pushlstring(L, out.text, out.length);
    return 1;
}

void lwl_push_stats(lua_State *L)
{
    static const luaL_Reg functions[] = {{"enable", enable},
                                         {"reset", reset},
                                         {"read", read_records},
                                         {"format", format},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
}
