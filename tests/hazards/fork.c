#include "tests/fixture/fixture.h"

#include <sys/wait.h>
#include <unistd.h>

/* A failed assertion aborts the child. */
static void in_child(void (*body)(void))
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        body();
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static lw_proc *legacy;
static lw_proc *reentrant;

static void load_both(void)
{
    legacy = mock_procedure(MOCK_UNMARKED, note_run, "");
    reentrant = mock_procedure(MOCK_V1, note_run, "");
}

static void expect_refusals(void)
{
    for (int i = 0; i < 2; i++)
        assert_status(lw_call(legacy, 0, NULL, NULL), LW_FORKED);
    assert_error_has("forked while another thread");
    assert_ok(lw_call(reentrant, 0, NULL, NULL));
    assert_journal("ran");
}

static void expect_refusals_for_two_generations(void)
{
    expect_refusals();
    in_child(expect_refusals);
}

static void expect_calls_to_work(void)
{
    for (int i = 0; i < 2; i++)
        assert_ok(lw_call(legacy, 0, NULL, NULL));
    assert_journal("ran ran");
}

static void fork_beside_a_call(void)
{
    struct task *occupant = occupy_lane();
    assert_lane_held();
    in_child(expect_refusals_for_two_generations);
    vacate_lane(occupant);
    expect_calls_to_work();
}

TEST(beside_a_locked_call_the_childs_legacy_calls_fail)
{
    load_both();
    fork_beside_a_call();
}

static void reserve_then_stop(void *inside)
{
    for (int i = 0; i < 5000; i++) {
        assert_ok(lw_lane_hold());
        assert_ok(lw_lane_release());
    }
    if (inside)
        assert_ok(lw_lane_hold());
    stop_at_checkpoint();
}

static void fork_beside_a_reservation(bool inside, void (*body)(void))
{
    load_both();
    struct task *holder = start_task(reserve_then_stop, inside ? &inside : NULL);
    await_checkpoint();
    in_child(body);
    release_checkpoint();
    finish_task(holder);
}

TEST(beside_a_direct_call_the_childs_legacy_calls_fail)
{
    fork_beside_a_reservation(true, expect_refusals);
}

TEST(beside_an_idle_reservation_the_childs_legacy_calls_work)
{
    fork_beside_a_reservation(false, expect_calls_to_work);
}

static void leave_then_call(void)
{
    assert_ok(lw_lane_release());
    expect_calls_to_work();
}

static void fork_inside_the_lane(void)
{
    load_both();
    assert_ok(lw_lane_hold());
    assert_lane_held();
    assert_lane_held();
    in_child(leave_then_call);
    leave_then_call();
}

TEST(from_a_direct_call_that_others_wait_for_the_childs_calls_work)
{
    fork_inside_the_lane();
}

TEST(from_a_locked_call_that_others_wait_for_the_childs_calls_work)
{
    setenv("LANEWAY_MEMBARRIER", "0", 1);
    fork_inside_the_lane();
}

static void stop_in_factory(const char *event)
{
    if (strcmp(event, "create") == 0)
        stop_at_checkpoint();
}

static void load_a_elsewhere(RXPA_UNUSED void *argument)
{
    lw_vm *vm = new_vm();
    load(vm, "./a.rxplugin");
    lw_vm_destroy(vm);
}

static void expect_load_to_fail(void)
{
    assert_status(lw_load(main_vm(), "./a.rxplugin", NULL, NULL), LW_FORKED);
}

TEST(beside_a_factory_the_childs_load_of_that_plugin_fails)
{
    new_mock("a", MOCK_V2)->observe = stop_in_factory;
    main_vm();
    struct task *loader = start_task(load_a_elsewhere, NULL);
    await_checkpoint();
    in_child(expect_load_to_fail);
    release_checkpoint();
    finish_task(loader);
}

static void stop_in_constructor(const char *event)
{
    if (strcmp(event, "map") == 0)
        stop_at_checkpoint();
}

static void expect_only_mapped_files_to_load(void)
{
    assert_status(lw_load(main_vm(), PLUGIN("racy"), NULL, NULL), LW_FORKED);
    load(new_vm(), PLUGIN("sums"));
}

TEST(beside_the_dynamic_loader_the_child_maps_nothing_new)
{
    load(main_vm(), PLUGIN("sums"));
    new_mock("a", MOCK_V1)->observe = stop_in_constructor;
    struct task *loader = start_task(load_a_elsewhere, NULL);
    await_checkpoint();
    in_child(expect_only_mapped_files_to_load);
    release_checkpoint();
    finish_task(loader);
}
