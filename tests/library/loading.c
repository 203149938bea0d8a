#include "tests/fixture/fixture.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

TEST(a_plugin_describes_itself_and_lists_its_procedures_in_order)
{
    copy_file(PLUGIN("sums"), "unrelated.rxplugin");
    lw_plugin *plugin = load(main_vm(), "unrelated.rxplugin");
    const lw_plugin_info *info = lw_plugin_describe(plugin);
    char *absolute = realpath("unrelated.rxplugin", NULL);
    assert_string_equal(info->path, absolute);
    free(absolute);
    assert_string_equal(info->id, "sums");
    assert_int_equal(info->proc_count, 2);
    assert_string_equal(lw_describe(lw_plugin_proc(plugin, 0))->name, "sums.add");
    assert_string_equal(lw_describe(lw_plugin_proc(plugin, 1))->name, "sums.cube_root");
    assert_null(lw_plugin_proc(plugin, 2));
}

TEST(every_path_to_a_file_gives_the_same_plugin)
{
    lw_plugin *plugin = load(main_vm(), new_mock("a", MOCK_UNMARKED)->path);
    assert_int_equal(symlink("a.rxplugin", "soft.rxplugin"), 0);
    assert_int_equal(link("a.rxplugin", "hard.rxplugin"), 0);
    assert_ptr_equal(load(main_vm(), "a.rxplugin"), plugin);
    assert_ptr_equal(load(main_vm(), "soft.rxplugin"), plugin);
    assert_ptr_equal(load(main_vm(), "hard.rxplugin"), plugin);
    assert_journal("a.map a.init");
}

TEST(statics_outlive_every_vm)
{
    for (int i = 1; i <= 3; i++) {
        lw_vm *vm = new_vm();
        load(vm, PLUGIN("racy"));
        assert_int_equal(call_for_int(vm, "racy.next"), i);
        lw_vm_destroy(vm);
    }
}

TEST(libm_is_in_scope_and_the_plugins_symbols_are_not)
{
    load(main_vm(), PLUGIN("sums"));
    lw_value *value = blank();
    lw_set_float(value, 8);
    assert_ok(CALL(find(main_vm(), "sums.cube_root"), value, value));
    assert_float_equal((float)lw_get_float(value), 2, 1e-6F);
    assert_null(dlsym(RTLD_DEFAULT, "_initfuncs"));
}

static void register_classes(const char *event)
{
    if (strcmp(event, "init") != 0)
        return;
    mock_helpers.addclass("a.class", "b", ".unknown");
    mock_helpers.addinterface("a.interface", "b", ".unknown");
    mock_helpers.addimplements("a.class", "a.interface");
    mock_helpers.addmember("a.class", "method", "size", ".int", "");
}

TEST(the_oddities_of_shipped_plugins_load)
{
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    mock->quiet = true;
    mock->observe = register_classes;
    mock_add(mock, "twice", note_run, "", "");
    mock_add(mock, "twice", note_run, "", "");
    mock_add(mock, "Alias", note_run, "", " ")->option = "i";
    load(main_vm(), mock->path);
    call_for_int(main_vm(), "a.twice");
    call_for_int(main_vm(), "a.alias");
    assert_journal("ran ran");
}

TEST(a_declaration_with_no_function_cannot_be_called)
{
    lw_proc *proc = mock_procedure(MOCK_UNMARKED, NULL, "");
    assert_non_null(lw_describe(proc)->problem);
    assert_status(lw_call(proc, 0, NULL, NULL), LW_BAD_SIGNATURE);
}

TEST(the_registered_text_is_copied)
{
    char arguments[] = "a=.int";
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    struct mock_proc *registered = mock_add(mock, "run", note_run, "", arguments);
    load(main_vm(), mock->path);
    registered->name[0] = arguments[0] = '!';
    assert_string_equal(lw_describe(find(main_vm(), "a.run"))->arguments, "a=.int");
}

TEST(one_unload_undoes_any_number_of_loads)
{
    load(main_vm(), PLUGIN("sums"));
    assert_ok(lw_unload(load(main_vm(), PLUGIN("sums"))));
    assert_absent("sums.add");
    assert_true(is_mapped(PLUGIN("sums")));
}

static lw_plugin *running, *idle;

HOST_FUNCTION(unload_both)
{
    assert_status(lw_unload(running), LW_BUSY);
    return lw_unload(idle);
}

PROCEDURE(call_host)
{
    call_for_int(main_vm(), "host.unload");
}

TEST(a_plugin_is_busy_while_any_outer_call_is_its_own)
{
    struct mock *mock = new_mock("a", MOCK_V1);
    mock_add(mock, "run", call_host, "", "");
    running = load(main_vm(), mock->path);
    idle = load(main_vm(), PLUGIN("sums"));
    define(main_vm(), "host.unload", LW_REENTRANT, unload_both, NULL);
    call_for_int(main_vm(), "a.run");
    assert_ok(lw_unload(running));
}

TEST(a_mapped_file_or_one_with_a_manifest_loads_beside_a_legacy_call)
{
    lw_vm *earlier = new_vm();
    load(earlier, PLUGIN("racy"));
    struct task *occupant = occupy_lane();
    load(main_vm(), PLUGIN("racy"));
    load(main_vm(), new_mock("a", MOCK_V1)->path);
    assert_ok(lw_unload(load(main_vm(), new_mock("b", MOCK_V2)->path)));
    lw_vm_destroy(earlier);
    assert_journal("a.map a.init b.map b.init b.create(1) b.destroy(1)");
    vacate_lane(occupant);
}

static void load_in_own_vm(void *mock)
{
    lw_vm *vm = new_vm();
    lw_plugin *plugin = load(vm, ((struct mock *)mock)->path);
    assert_int_equal(lw_plugin_describe(plugin)->proc_count, ((struct mock *)mock)->proc_count);
    lw_vm_destroy(vm);
}

TEST(a_first_load_with_no_manifest_waits_for_the_lane_and_holds_up_no_other_load)
{
    struct task *occupant = occupy_lane();
    struct task *loader = start_task(load_in_own_vm, new_mock("a", MOCK_UNMARKED));
    assert_task_waits(loader);
    load(main_vm(), PLUGIN("sums"));
    assert_journal("");
    vacate_lane(occupant);
    finish_task(loader);
    assert_journal("a.map a.init");
}

TEST(the_lanes_holder_can_load_the_file_that_another_thread_waits_to_load)
{
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    lw_gate *gate;
    assert_ok(lw_gate_create(NULL, &gate));
    assert_ok(lw_gate_enter(gate));
    struct task *loader = start_task(load_in_own_vm, mock);
    assert_task_waits(loader);
    load(main_vm(), mock->path);
    assert_ok(lw_gate_leave(gate));
    finish_task(loader);
    assert_journal("a.map a.init");
    lw_gate_destroy(gate);
}

static void expect_lane(RXPA_UNUSED const char *event)
{
    assert_lane_held();
}

TEST(constructors_initialiser_and_destructors_with_no_manifest_run_on_the_lane)
{
    copy_file(PLUGIN("sums"), "sums.rxplugin");
    struct mock *plain = new_mock("a", MOCK_UNMARKED);
    struct mock *dependent = new_mock("b", MOCK_DEPENDENT);
    struct mock *failing = new_mock("c", MOCK_V2);
    plain->observe = dependent->observe = expect_lane;
    failing->quiet = true;
    failing->refuses = "create";
    const char *paths[] = {plain->path, dependent->path, failing->path};
    assert_status(lw_load_all(main_vm(), COUNT(paths), paths, NULL, NULL), LW_NO_SESSION);
    assert_journal("a.map a.init b.map b.init" ON_UNMAP(" b.unmap a.unmap"));
    assert_lane_free();
    plain->observe = dependent->observe = NULL; /* musl runs their destructors at exit */
}

static void stop_in_initialiser(const char *event)
{
    if (strcmp(event, "init") == 0)
        stop_at_checkpoint();
}

static void assert_initialised_once(enum mock_kind kind)
{
    struct mock *mock = new_mock("a", kind);
    mock_add(mock, "run", note_run, "", "");
    mock->observe = stop_in_initialiser;
    struct task *loaders[4] = {start_task(load_in_own_vm, mock)};
    await_checkpoint();
    for (size_t i = 1; i < COUNT(loaders); i++) {
        loaders[i] = start_task(load_in_own_vm, mock);
        assert_task_waits(loaders[i]);
    }
    release_checkpoint();
    for (size_t i = 0; i < COUNT(loaders); i++)
        finish_task(loaders[i]);
    assert_journal("a.map a.init");
}

TEST(concurrent_first_loads_with_no_manifest_initialise_once)
{
    assert_initialised_once(MOCK_UNMARKED);
}

TEST(concurrent_first_loads_with_a_manifest_initialise_once)
{
    assert_initialised_once(MOCK_V1);
}

TEST(a_file_replaced_by_renaming_is_a_new_image)
{
    copy_file(PLUGIN("sums"), "a.rxplugin");
    load(main_vm(), "a.rxplugin");
    copy_file(PLUGIN("racy"), "new.rxplugin");
    assert_int_equal(rename("new.rxplugin", "a.rxplugin"), 0);
    load(main_vm(), "a.rxplugin");
    assert_int_equal(call_for_int(main_vm(), "racy.next"), 1);
    assert_ok(CALL(find(main_vm(), "sums.add"), NULL, blank(), blank()));
}

static void load_self(const char *event)
{
    if (strcmp(event, "unmap") != 0)
        note("%s", lw_status_name(lw_load(main_vm(), "a.rxplugin", NULL, NULL)));
}

TEST(a_plugin_that_loads_itself_while_it_is_opened_is_refused)
{
    new_mock("a", MOCK_UNMARKED)->observe = load_self;
    load(main_vm(), "a.rxplugin");
    assert_journal("a.map LW_DEADLOCK a.init LW_DEADLOCK");
}

TEST(a_file_in_memory_loads_by_its_descriptor)
{
    size_t size;
    char *bytes = read_file(PLUGIN("sums"), &size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("sums", 0));
    write_file(path, bytes, size);
    free(bytes);
    load(main_vm(), path);
    find(main_vm(), "sums.add");
}

TEST(every_procedure_of_a_large_plugin_has_one_address)
{
    struct mock *mock = new_mock("a", MOCK_V1);
    for (size_t i = 0; i < COUNT(mock->procs); i++)
        mock_add(mock, (char[]){(char)('a' + i / 8), (char)('0' + i % 8), '\0'}, note_run, "", "");
    lw_plugin *plugin = load(main_vm(), mock->path);
    for (size_t i = COUNT(mock->procs); i-- > 0;) {
        lw_proc *proc = find(main_vm(), mock->procs[i].name);
        assert_string_equal(lw_describe(proc)->name, mock->procs[i].name);
        assert_ptr_equal(lw_plugin_proc(plugin, i), proc);
    }
    assert_null(lw_plugin_proc(plugin, COUNT(mock->procs)));
}
