/* A host with a Lua state for each thread. It takes no lock and knows nothing of Laneway: the
 * script loads that with `require`. Each thread runs the script with one of the arguments.
 *
 *     host slugs.lua 'First Title' 'Second, Longer Title' ...
 */
#include <lauxlib.h>
#include <lualib.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct job {
    const char *script;
    const char *argument;
    pthread_t thread;
    bool done;
} job;

/* Signals are tables, which become text here. */
static int describe_error(lua_State *L)
{
    luaL_tolstring(L, 1, NULL);
    return 1;
}

static int run_script(lua_State *L)
{
    const job *work = lua_touserdata(L, 1);
    luaL_openlibs(L);
    if (luaL_loadfile(L, work->script) != LUA_OK)
        return lua_error(L);
    lua_pushstring(L, work->argument);
    lua_call(L, 1, 0);
    return 0;
}

static void *run(void *argument)
{
    job *work = argument;
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("host: not enough memory\n", stderr);
        return NULL;
    }
    lua_pushcfunction(L, describe_error);
    lua_pushcfunction(L, run_script);
    lua_pushlightuserdata(L, work);
    work->done = lua_pcall(L, 1, 0, 1) == LUA_OK;
    if (!work->done)
        fprintf(stderr, "host: %s\n", lua_tostring(L, -1));
    lua_close(L); /* with its VM, values and sessions */
    return NULL;
}

int main(int argc, char **argv)
{
    enum { MOST_JOBS = 64 };
    int count = argc - 2;
    if (count < 1 || count > MOST_JOBS) {
        fprintf(stderr, "usage: host SCRIPT ARGUMENT... (up to %d)\n", MOST_JOBS);
        return EXIT_FAILURE;
    }

    job jobs[MOST_JOBS];
    int started = 0;
    for (; started < count; started++) {
        jobs[started] = (job){.script = argv[1], .argument = argv[2 + started]};
        if (pthread_create(&jobs[started].thread, NULL, run, &jobs[started]) != 0) {
            fputs("host: cannot start a thread\n", stderr);
            break;
        }
    }

    int done = 0;
    for (int i = 0; i < started; i++) {
        pthread_join(jobs[i].thread, NULL);
        done += jobs[i].done;
    }
    return done == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
