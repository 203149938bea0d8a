#include "tests/lua/host.h"

#include "tests/runner.h"

#include <laneway/unwind.h>
#include <lauxlib.h>
#include <lualib.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
    const char *code;
    const char *argument;
    pthread_barrier_t *meeting;
    pthread_t thread;
    lua_Integer allowance; /* of allocations; negative for no limit */
    char *result;
    lua_State *abandoned;
} job;

static void *run_job(void *argument);

static job *job_of(lua_State *L)
{
    void *work = NULL;
    lua_getallocf(L, &work);
    return work;
}

static void *allocate(void *data, void *old, size_t old_size, size_t size)
{
    job *work = data;
    if (size == 0) {
        free(old);
        return NULL;
    }
    if (!old || size > old_size) {
        if (work->allowance == 0)
            return NULL;
        work->allowance -= work->allowance > 0;
    }
    return realloc(old, size);
}

static int depth(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)lw_unwind_mark());
    return 1;
}

static int threads(lua_State *L)
{
    enum { MOST = 8 };
    int count = lua_gettop(L) - 1;
    assert_in_range(count, 1, MOST);
    pthread_barrier_t meeting;
    pthread_barrier_init(&meeting, NULL, (unsigned)count);
    job jobs[MOST];
    /* Too large for glibc to keep, so a stack is unmapped when its thread is joined. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)64 << 20);
    for (int i = 0; i < count; i++) {
        jobs[i] = (job){lua_tostring(L, 1), lua_tostring(L, i + 2), .meeting = &meeting};
        assert_int_equal(pthread_create(&jobs[i].thread, &attributes, run_job, &jobs[i]), 0);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(jobs[i].thread, NULL);
        if (jobs[i].abandoned)
            lua_close(jobs[i].abandoned);
        lua_pushstring(L, jobs[i].result);
        free(jobs[i].result);
    }
    pthread_attr_destroy(&attributes);
    pthread_barrier_destroy(&meeting);
    return count;
}

static int meet(lua_State *L)
{
    pthread_barrier_wait(job_of(L)->meeting);
    return 0;
}

static int exit_thread(lua_State *L)
{
    job_of(L)->abandoned = L;
    pthread_exit(NULL);
}

static int starve(lua_State *L)
{
    job_of(L)->allowance = luaL_checkinteger(L, 1);
    int status = lua_pcall(L, 0, 1, 0);
    job_of(L)->allowance = -1;
    lua_pushboolean(L, status == LUA_OK);
    lua_insert(L, -2);
    return 2;
}

static int userdata(lua_State *L)
{
    lua_newuserdatauv(L, 0, 0);
    lua_insert(L, 1);
    lua_setmetatable(L, 1);
    return 1;
}

static int add_traceback(lua_State *L)
{
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

static void open_host(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"depth", depth},       {"threads", threads},  {"meet", meet}, {"starve", starve},
        {"userdata", userdata}, {"exit", exit_thread}, {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_pushliteral(L, SOURCE_DIRECTORY);
    lua_setfield(L, -2, "source");
    lua_pushliteral(L, BUILD_DIRECTORY);
    lua_setfield(L, -2, "build");
    lua_setglobal(L, "host");
}

static void run(lua_State *L, const char *code, const char *argument)
{
    lua_pushcfunction(L, add_traceback);
    int status = luaL_loadstring(L, code);
    lua_pushstring(L, argument);
    if (status != LUA_OK || lua_pcall(L, 1, 1, -3) != LUA_OK)
        fail_msg("%s", lua_tostring(L, status == LUA_OK ? -1 : -2));
}

static void fail_on_warning(void *data, const char *message, int continues)
{
    (void)data;
    print_error("%s", message);
    assert_true(continues);
}

static void *run_job(void *argument)
{
    job *work = argument;
    work->allowance = -1;
    lua_State *L = lua_newstate(allocate, work);
    lua_setwarnf(L, fail_on_warning, NULL); /* an error in a finaliser is only a warning */
    luaL_openlibs(L);
    open_host(L);
    run(L, "dofile(host.source .. '/tests/lua/prelude.lua')", NULL);
    run(L, work->code, work->argument);
    work->result = strdup(luaL_tolstring(L, -1, NULL));
    lua_close(L);
    assert_int_equal(lw_unwind_mark(), 0);
    return NULL;
}

void run_script(const char *name)
{
    job work = {.code = "dofile(host.source .. '/tests/lua/' .. ... .. '.lua')", .argument = name};
    run_job(&work);
    free(work.result);
}
