/* Initialisers, factories and destroy hooks that load plugins, or that take long. */
#include "tests/fixture/fixture.h"

#include <pthread.h>

static lw_status load_in_new_vm(const char *path)
{
    lw_vm *vm = new_vm();
    lw_status status = lw_load(vm, path, NULL, NULL);
    lw_vm_destroy(vm);
    return status;
}

static const char *trigger; /* the event that makes a mock load its partner */
static _Thread_local int depth;
static pthread_barrier_t *meeting;
static atomic_int refusals;

static void load_partner(const char *event, const char *path)
{
    if (strcmp(event, trigger) != 0)
        return;
    if (meeting && depth == 0)
        pthread_barrier_wait(meeting);
    depth++;
    lw_status status = load_in_new_vm(path);
    depth--;
    if (status != LW_OK)
        assert_status(status, LW_DEADLOCK);
    refusals += status != LW_OK;
}

static void load_a(const char *event)
{
    load_partner(event, "./a.rxplugin");
}

static void load_b(const char *event)
{
    load_partner(event, "./b.rxplugin");
}

static void make_partners(enum mock_kind kind, const char *event)
{
    trigger = event;
    new_mock("a", kind)->observe = load_b;
    new_mock("b", kind)->observe = load_a;
}

TEST(a_factory_that_loads_its_own_plugin_gets_an_error)
{
    trigger = "create";
    new_mock("a", MOCK_V2)->observe = load_a;
    assert_ok(load_in_new_vm("./a.rxplugin"));
    assert_int_equal(refusals, 1);
}

TEST(initialisers_that_load_each_other_get_one_error)
{
    make_partners(MOCK_UNMARKED, "init");
    assert_ok(load_in_new_vm("./a.rxplugin"));
    assert_int_equal(refusals, 1);
}

TEST(a_constructor_cannot_load)
{
    make_partners(MOCK_V1, "map");
    assert_ok(load_in_new_vm("./a.rxplugin"));
    assert_int_equal(refusals, 1);
}

static void load_elsewhere(void *path)
{
    assert_ok(load_in_new_vm(path));
}

static void load_partners_from_opposite_ends(const char *event)
{
    pthread_barrier_t both_inside;
    pthread_barrier_init(&both_inside, NULL, 2);
    meeting = &both_inside;
    make_partners(MOCK_V2, event);
    struct task *other = start_task(load_elsewhere, "./b.rxplugin");
    load_elsewhere("./a.rxplugin");
    finish_task(other);
    meeting = NULL;
    assert_true(refusals > 0);
}

TEST(initialisers_on_two_threads_that_load_each_other_do_not_hang)
{
    load_partners_from_opposite_ends("init");
}

TEST(factories_on_two_threads_that_load_each_other_do_not_hang)
{
    load_partners_from_opposite_ends("create");
}

static void stop_then_take_lane(const char *event)
{
    if (strcmp(event, "create") != 0)
        return;
    stop_at_checkpoint();
    assert_ok(lw_lane_hold());
    assert_ok(lw_lane_release());
}

TEST(the_lanes_holder_does_not_wait_for_a_factory_that_needs_the_lane)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    lw_vm *vm = new_vm();
    load(vm, mock->path);
    mock->observe = stop_then_take_lane;
    struct task *other = start_task(load_elsewhere, mock->path);
    await_checkpoint();
    assert_ok(lw_lane_hold());
    release_checkpoint();
    assert_status(load_in_new_vm(mock->path), LW_DEADLOCK);
    /* Its session cannot be destroyed now either, so the factory's thread does that. */
    take_journal();
    lw_vm_destroy(vm);
    assert_journal("");
    assert_ok(lw_lane_release());
    finish_task(other);
    assert_journal("a.destroy(1) a.destroy(2)");
}

static void stop_in_initialiser(const char *event)
{
    if (strcmp(event, "init") == 0)
        stop_at_checkpoint();
}

TEST(a_load_gives_up_on_another_threads_initialiser_at_the_deadline)
{
    new_mock("a", MOCK_V1)->observe = stop_in_initialiser;
    struct task *other = start_task(load_elsewhere, "./a.rxplugin");
    await_checkpoint();
    lw_set_deadline(10000000);
    assert_status(lw_load(main_vm(), "./a.rxplugin", NULL, NULL), LW_TIMED_OUT);
    assert_error_has("initialiser");
    release_checkpoint();
    finish_task(other);
    load(main_vm(), "./a.rxplugin");
}

TEST(a_load_gives_up_on_the_lane_at_the_deadline)
{
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    lw_set_deadline(10000000);
    struct task *occupant = occupy_lane();
    assert_status(lw_load(main_vm(), mock->path, NULL, NULL), LW_TIMED_OUT);
    assert_error_has("lane.stay");
    assert_journal("");
    vacate_lane(occupant);
    load(main_vm(), mock->path);
}
