#include "tests/fixture/fixture.h"

#define PATHS(...) ((const char *[]){__VA_ARGS__})
#define LOAD_ALL(vm, ...) lw_load_all(vm, COUNT(PATHS(__VA_ARGS__)), PATHS(__VA_ARGS__), NULL, NULL)

static const char *sound(const char *name)
{
    struct mock *mock = new_mock(name, MOCK_V2);
    mock_add(mock, "run", note_run, "", "");
    return mock->path;
}

static struct mock *failing(const char *name)
{
    struct mock *mock = new_mock(name, MOCK_V2);
    mock_add(mock, "run", note_run, "", "");
    mock->refuses = "create";
    return mock;
}

TEST(every_plugin_is_given_in_order_and_a_repeat_is_the_same_one)
{
    const char *paths[] = {sound("a"), sound("b"), "a.rxplugin"};
    lw_plugin *plugins[COUNT(paths)];
    assert_ok(lw_load_all(main_vm(), COUNT(paths), paths, NULL, plugins));
    assert_ptr_equal(lw_plugin_proc(plugins[0], 0), find(main_vm(), "a.run"));
    assert_ptr_equal(lw_plugin_proc(plugins[1], 0), find(main_vm(), "b.run"));
    assert_ptr_equal(plugins[2], plugins[0]);
    assert_ok(lw_load_all(main_vm(), 0, NULL, NULL, NULL));
}

TEST(a_failed_factory_destroys_sessions_and_then_closes_code_newest_first)
{
    assert_status(LOAD_ALL(main_vm(), sound("a"), sound("b"), failing("c")->path), LW_NO_SESSION);
    assert_error_has("c.rxplugin");
    const char *journal = take_journal();
    assert_contains(journal, "c.create(1)");
    assert_string_equal(
        strstr(journal, "c.create(1)"),
        "c.create(1) b.destroy(1) a.destroy(1)" ON_UNMAP(" c.unmap b.unmap a.unmap"));
    assert_closed("a.rxplugin");
    assert_absent("a.run");
    assert_absent("c.run");
}

TEST(a_bad_file_undoes_the_good_ones)
{
    assert_status(LOAD_ALL(main_vm(), sound("a"), PLUGIN("racy"), "missing"), LW_UNREADABLE);
    assert_error_has("missing");
    assert_absent("a.run");
    assert_closed("a.rxplugin");
    assert_closed(PLUGIN("racy"));
}

TEST(code_that_a_vm_has_had_is_not_closed)
{
    const char *older = sound("a");
    lw_vm *earlier = new_vm();
    load(earlier, older);
    lw_vm_destroy(earlier);
    assert_status(LOAD_ALL(main_vm(), older, failing("b")->path), LW_NO_SESSION);
    assert_contains(take_journal(), "b.create(1) a.destroy(2)" ON_UNMAP(" b.unmap"));
    assert_true(is_mapped(older));
    assert_absent("a.run");
}

TEST(a_plugin_that_the_vm_already_had_stays_with_its_session)
{
    const char *kept = sound("a");
    load(main_vm(), kept);
    lw_proc *proc = find(main_vm(), "a.run");
    take_journal();
    assert_status(LOAD_ALL(main_vm(), kept, failing("b")->path), LW_NO_SESSION);
    assert_ok(lw_call(proc, 0, NULL, NULL));
    assert_journal("b.map b.init b.create(1)" ON_UNMAP(" b.unmap") " a.enter(1) ran a.leave(0)");
}

TEST(a_failed_load_can_be_retried_under_another_policy)
{
    struct mock *mock = failing("a");
    assert_status(load_with_policy(main_vm(), mock->path, "a=reentrant"), LW_NO_SESSION);
    mock->refuses = NULL;
    assert_ok(load_with_policy(main_vm(), mock->path, "a=legacy"));
    assert_journal("a.map a.init a.create(1)" ON_UNMAP(" a.unmap a.map") " a.init a.create(2)");
}

static void stop_in_factory(const char *event)
{
    if (strcmp(event, "create") == 0)
        stop_at_checkpoint();
}

static void fail_to_load_both(RXPA_UNUSED void *argument)
{
    lw_vm *vm = new_vm();
    assert_status(LOAD_ALL(vm, "./a.rxplugin", "./b.rxplugin"), LW_NO_SESSION);
    lw_vm_destroy(vm);
}

TEST(code_that_another_vm_took_meanwhile_is_not_closed)
{
    const char *shared = sound("a");
    failing("b")->observe = stop_in_factory;
    struct task *loser = start_task(fail_to_load_both, NULL);
    await_checkpoint();
    load(main_vm(), shared);
    take_journal();
    release_checkpoint();
    finish_task(loser);
    call_for_int(main_vm(), "a.run");
    assert_journal("a.destroy(1)" ON_UNMAP(" b.unmap") " a.enter(2) ran a.leave(0)");
}

static void fail_repeatedly(void *argument)
{
    for (int i = 0; i < 50; i++)
        fail_to_load_both(argument);
}

TEST(concurrent_rollbacks_close_everything)
{
    new_mock("a", MOCK_UNMARKED)->quiet = true;
    failing("b")->quiet = true;
    struct task *tasks[4];
    for (size_t i = 0; i < COUNT(tasks); i++)
        tasks[i] = start_task(fail_repeatedly, NULL);
    for (size_t i = 0; i < COUNT(tasks); i++)
        finish_task(tasks[i]);
    assert_closed("a.rxplugin");
    assert_closed("b.rxplugin");
}
