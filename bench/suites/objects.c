/* Static providers, and their classes. */
#include "bench/suites/calls.h"
#include "bench/suites/suite.h"

#include <stdio.h>
#include <string.h>

enum { FEW_CLASSES = 100, MANY_CLASSES = 1000, METHODS = 4 };

/* As the shipped plugin's `add`, through the helpers' names. */
static void add(rxinteger argc, void **argv, void *result, void *signal)
{
    (void)argc;
    rxpa_setint(result, rxpa_getint(argv[0]) + rxpa_getint(argv[1]));
    rxpa_setint(signal, 0);
    rxpa_setstring(signal, "");
}

static void call_back(rxinteger argc, void **argv, void *result, void *signal)
{
    (void)argc;
    rxpa_callmethod(argv[0], "rxsig1|add0|.int|b=.int", 1, argv + 1, result, signal);
}

static int class_count;

static void register_classes(void)
{
    char class[32];
    char name[64];
    rxpa_addfunc(add, "objects.add", "b", ".int", "a=.int,b=.int");
    rxpa_addfunc(call_back, "objects.call_back", "b", ".int", "a=.object,b=.int");
    for (int i = 0; i < class_count; i++) {
        snprintf(class, sizeof class, "objects.class%d", i);
        rxpa_addclass(class, "b", ".unknown");
        rxpa_addimplements(class, "objects.any");
        snprintf(name, sizeof name, "%s.§factory", class);
        rxpa_addmember(class, "factory", "*", ".object", "a=.int,b=.int");
        rxpa_addfunc(add, name, "b", ".object", "a=.int,b=.int");
        for (int method = 0; method < METHODS; method++) {
            snprintf(name, sizeof name, "%s.add%d", class, method);
            rxpa_addmember(class, "method", strrchr(name, '.') + 1, ".int", "b=.int");
            rxpa_addfunc(add, name, "b", ".int", "b=.int");
        }
    }
}

static lw_plugin *load(lw_vm *vm, size_t classes)
{
    lw_plugin *plugin = NULL;
    class_count = (int)classes;
    succeeded(vm, lw_load_provider(vm, "objects", NULL, NULL, &plugin));
    return plugin;
}

typedef lw_status step(const fixture *opened, lw_value *object);

static lw_status call_procedure(const fixture *opened, lw_value *object)
{
    return lw_call(opened->proc, 2, (lw_value *[]){object, opened->argv[1]}, opened->result);
}

static lw_status call_method(const fixture *opened, lw_value *object)
{
    return lw_call_method(opened->vm, "add0", 2, (lw_value *[]){object, opened->argv[1]},
                          opened->result);
}

static lw_status construct(const fixture *opened, lw_value *object)
{
    return lw_construct(opened->vm, lw_get_class(object), NULL, 2, (lw_value **)opened->argv,
                        opened->result);
}

/* Takes the step with an object of each of `size` classes in turn. */
static inline void time_steps(bench_state *state, const call_case *timed, step *take)
{
    fixture opened;
    fixture_open(&opened, "bench.add_reentrant");
    lw_plugin *plugin = load(opened.vm, timed->size);
    opened.proc = lw_find(opened.vm, timed->procedure);
    lw_value *objects[MANY_CLASSES] = {0};
    for (size_t i = 0; i < timed->size; i++) {
        objects[i] = lw_value_create(opened.vm);
        const lw_class_info *class = lw_plugin_class(plugin, i);
        succeeded(opened.vm, lw_set_class(objects[i], class ? class->name : NULL));
        succeeded(opened.vm, take(&opened, objects[i]));
    }
    size_t next = 0;
    for (uint64_t left = bench_start(state); left > 0; left--) {
        take(&opened, objects[next]);
        next = next + 1 < timed->size ? next + 1 : 0;
    }
    bench_stop(state);
    lw_unmap(plugin);
    fixture_close(&opened);
}

static void time_procedure(bench_state *state, const void *timed)
{
    time_steps(state, timed, call_procedure);
}

static void time_method(bench_state *state, const void *timed)
{
    time_steps(state, timed, call_method);
}

static void time_construction(bench_state *state, const void *timed)
{
    time_steps(state, timed, construct);
}

static void time_load(bench_state *state, const void *argument)
{
    const call_case *timed = argument;
    lw_vm *vm = NULL;
    succeeded(NULL, lw_vm_create(NULL, &vm));
    for (uint64_t left = bench_start(state); left > 0; left--)
        lw_unmap(load(vm, timed->size));
    bench_stop(state);
    lw_vm_destroy(vm);
}

void bench_objects(const bench_settings *settings, bench_report *report)
{
    static const call_case cases[] = {
        {"a file's procedure", "bench.add_reentrant", .size = 1, .run = time_procedure},
        {"a static provider's", "objects.add", .size = 1, .run = time_procedure,
         .reference = "a file's procedure", .goal = 1.05},
        {"a method, by name", "objects.add", .size = 1, .run = time_method},
        {"a call that calls a method", "objects.call_back", .size = 1, .run = time_procedure},
        {"the same, over 1,000 classes", "objects.call_back", .size = MANY_CLASSES,
         .run = time_procedure, .reference = "a call that calls a method"},
        {"a construction", "objects.add", .size = 1, .run = time_construction},
        {"loading 100 classes", .size = FEW_CLASSES, .run = time_load},
        {"loading 1,000 classes", .size = MANY_CLASSES, .run = time_load,
         .reference = "loading 100 classes", .goal = 15},
    };
    rxpa_register_static_plugin_initializer("objects", register_classes);
    rxpa_register_static_plugin_capability("objects", RXPA_PLUGIN_CAP_PROCESS_REENTRANT);
    measure_calls(cases, COUNT(cases), settings, report);
}
