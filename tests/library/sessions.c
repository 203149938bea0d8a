#include "tests/fixture/fixture.h"

static struct mock *session_mock(const char *name)
{
    struct mock *mock = new_mock(name, MOCK_V2);
    mock_add(mock, "run", note_run, "", "");
    return mock;
}

TEST(each_vm_has_one_session_of_a_plugin)
{
    const struct mock *mock = session_mock("a");
    lw_vm *other = new_vm();
    load(main_vm(), mock->path);
    load(other, mock->path);
    load(other, mock->path);
    assert_journal("a.map a.init a.create(1) a.create(2)");
    call_for_int(other, "a.run");
    call_for_int(main_vm(), "a.run");
    lw_vm_destroy(other);
    assert_journal("a.enter(2) ran a.leave(0) a.enter(1) ran a.leave(0) a.destroy(2)");
}

static lw_proc **chain;

PROCEDURE(call_next)
{
    if (*chain)
        assert_ok(lw_call(*chain++, 0, NULL, NULL));
}

TEST(cookies_nest_across_plugins_and_vms)
{
    lw_vm *other = new_vm();
    const char *names[] = {"a", "b"};
    for (size_t i = 0; i < COUNT(names); i++) {
        struct mock *mock = new_mock(names[i], MOCK_V2);
        mock_add(mock, "next", call_next, "", "");
        load(main_vm(), mock->path);
        load(other, mock->path);
    }
    take_journal();
    lw_proc *procs[] = {find(other, "b.next"), find(other, "a.next"), find(main_vm(), "b.next"),
                        find(main_vm(), "a.next"), NULL};
    chain = procs;
    call_for_int(main_vm(), "a.next");
    assert_journal("a.enter(1) b.enter(2) a.enter(2) b.enter(1) a.enter(1) "
                   "a.leave(2) b.leave(2) a.leave(1) b.leave(0) a.leave(0)");
    lw_vm_destroy(other);
}

TEST(a_refusal_to_enter_is_signal_2_and_nothing_else_runs)
{
    struct mock *mock = session_mock("a");
    mock_add(mock, "demoted", note_run, "", "");
    assert_ok(load_with_policy(main_vm(), mock->path, "a.demoted=legacy"));
    take_journal();
    mock->refuses = "enter";
    assert_signal(lw_call(find(main_vm(), "a.run"), 0, NULL, NULL), 2);
    assert_signal(lw_call(find(main_vm(), "a.demoted"), 0, NULL, NULL), 2);
    assert_journal("a.enter(1) a.enter(1)");
    assert_lane_free();
    mock->refuses = NULL;
    call_for_int(main_vm(), "a.run");
    assert_journal("a.enter(1) ran a.leave(0)");
}

PROCEDURE(raise_error)
{
    RETURNSIGNAL(SIGNAL_ERROR, "")
}

TEST(a_signal_leaves_the_session_and_a_wrong_count_never_enters_it)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "raise", raise_error, "", "");
    lw_proc *proc = lw_plugin_proc(load(main_vm(), mock->path), 0);
    take_journal();
    assert_signal(lw_call(proc, 0, NULL, NULL), 3);
    assert_status(CALL(proc, NULL, blank()), LW_ARGUMENT_COUNT);
    assert_journal("a.enter(1) a.leave(0)");
}

TEST(a_vm_destroys_its_sessions_newest_first_and_leaves_the_code)
{
    lw_vm *vm = new_vm();
    load(vm, session_mock("b")->path);
    load(vm, session_mock("a")->path);
    load(vm, session_mock("c")->path);
    take_journal();
    lw_vm_destroy(vm);
    assert_journal("c.destroy(1) a.destroy(1) b.destroy(1)");
}

TEST(loading_again_after_an_unload_makes_a_new_session)
{
    const struct mock *mock = session_mock("a");
    assert_ok(lw_unload(load(main_vm(), mock->path)));
    load(main_vm(), mock->path);
    assert_journal("a.map a.init a.create(1) a.destroy(1) a.create(2)");
}

static void run_in_vm(void *vm)
{
    call_for_int(vm, "a.run");
}

TEST(a_session_follows_its_vm_to_another_thread)
{
    load(main_vm(), session_mock("a")->path);
    take_journal();
    finish_task(start_task(run_in_vm, main_vm()));
    assert_journal("a.enter(1) ran a.leave(0)");
}

static void load_into_vm(void *vm)
{
    load(vm, "./a.rxplugin");
}

static void destroy_vm(void *vm)
{
    lw_vm_destroy(vm);
}

static void stop_in_first_factory(const char *event)
{
    static atomic_flag stopped = ATOMIC_FLAG_INIT;
    if (strcmp(event, "create") == 0 && !atomic_flag_test_and_set(&stopped))
        stop_at_checkpoint();
}

TEST(factories_and_destroy_hooks_run_one_at_a_time_but_beside_calls)
{
    struct mock *mock = session_mock("a");
    lw_vm *ending = new_vm(), *first = new_vm(), *second = new_vm();
    load_into_vm(main_vm());
    load_into_vm(ending);
    take_journal();

    mock->observe = stop_in_first_factory;
    struct task *in_factory = start_task(load_into_vm, first);
    await_checkpoint();
    struct task *creating = start_task(load_into_vm, second);
    struct task *destroying = start_task(destroy_vm, ending);
    assert_task_waits(creating);
    assert_task_waits(destroying);
    run_in_vm(main_vm());
    assert_journal("a.create(3) a.enter(1) ran a.leave(0)");

    release_checkpoint();
    finish_task(in_factory);
    finish_task(creating);
    finish_task(destroying);
    const char *journal = take_journal();
    assert_contains(journal, "a.create(4)");
    assert_contains(journal, "a.destroy(2)");
    lw_vm_destroy(first);
    lw_vm_destroy(second);
}
