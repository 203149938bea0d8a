#include "bench/suites/floor.h"

#include "bench/suites/fixture.h"
#include "bench/suites/suite.h"

#include <rxpa/abi.h>

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

typedef struct bare_value {
    rxinteger number;
    const char *text;
} bare_value;

static rxpa_libfunc add;
static const rxpa_plugin_manifest_v2 *manifest;

static void note_procedure(rxpa_libfunc function, const char *name, const char *option,
                           const char *returns, const char *arguments)
{
    (void)option, (void)returns, (void)arguments;
    if (strcmp(name, "bench.add_reentrant") == 0)
        add = function;
}

static TIMED rxinteger get_int(void *value)
{
    return ((bare_value *)value)->number;
}

static TIMED void set_int(void *value, rxinteger number)
{
    ((bare_value *)value)->number = number;
}

static TIMED void set_string(void *value, const char *text)
{
    ((bare_value *)value)->text = text;
}

static bool load_once(void)
{
    placement copy;
    if (add || !place_copy(&copy, "bench", LW_REENTRANT, NULL))
        return add;
    void *plugin = dlopen(copy.path, RTLD_NOW);
    unlink(copy.path);
    if (!plugin) {
        problem why;
        problem_set(&why, PROBLEM_LOAD, "%s", dlerror());
        case_failed(&why);
        return false;
    }
    void (*initialize)(const rxpa_helpers *) = dlsym(plugin, "_initfuncs");
    const rxpa_plugin_manifest_v2 *(*query)(void) = dlsym(plugin, "_rxpa_query_v2");
    initialize(&(rxpa_helpers){
        .addfunc = note_procedure, .getint = get_int, .setint = set_int, .setstring = set_string});
    manifest = query();
    return add;
}

TIMED void bare_call(bench_state *state, const void *unused)
{
    (void)unused;
    bare_value values[4] = {{.number = 2}, {.number = 3}};
    void *argv[] = {&values[0], &values[1]};
    bool loaded = load_once();
    rxpa_libfunc function = add;
    for (uint64_t left = bench_start(state); loaded && left > 0; left--)
        function(2, argv, &values[2], &values[3]);
    bench_stop(state);
}

static TIMED int wrap(void **argv, bare_value *values)
{
    add(2, argv, &values[2], &values[3]);
    return 0;
}

TIMED void wrapped_bare_call(bench_state *state, const void *unused)
{
    (void)unused;
    bare_value values[4] = {{.number = 2}, {.number = 3}};
    void *argv[] = {&values[0], &values[1]};
    bool loaded = load_once();
    int (*volatile opaque)(void **, bare_value *) = wrap;
    int (*function)(void **, bare_value *) = opaque;
    for (uint64_t left = bench_start(state); loaded && left > 0; left--)
        function(argv, values);
    bench_stop(state);
}

TIMED void bare_call_with_hooks(bench_state *state, const void *unused)
{
    (void)unused;
    bare_value values[4] = {{.number = 2}, {.number = 3}};
    void *argv[] = {&values[0], &values[1]};
    bool loaded = load_once();
    rxpa_libfunc function = add;
    const rxpa_plugin_manifest_v2 *hooks = manifest;
    for (uint64_t left = bench_start(state); loaded && left > 0; left--) {
        void *cookie;
        hooks->session_enter(values, RXPA_PROCEDURE_CAP_SESSION_AFFINE, &cookie);
        function(2, argv, &values[2], &values[3]);
        hooks->session_leave(cookie);
    }
    bench_stop(state);
}
