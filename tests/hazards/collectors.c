/* A collector's thread lets go of a VM's things while the lane's holder waits for it. */
#include "tests/fixture/fixture.h"

static atomic_int finalized;

static void finalize_on_lane(RXPA_UNUSED void *value)
{
    assert_lane_held();
    finalized++;
}

static void count_finalizer(RXPA_UNUSED void *value)
{
    finalized++;
}

static lw_value *with_finalizer(const lw_payload_hooks *hooks)
{
    lw_value *value = blank();
    assert_ok(lw_set_payload(value, "a", 1, hooks));
    return value;
}

static void release(void *value)
{
    lw_value_release(value);
}

TEST(a_release_does_not_wait_for_the_lane_and_finalises_on_it_later)
{
    static const lw_payload_hooks hooks = {"counted", NULL, finalize_on_lane};
    lw_value *value = with_finalizer(&hooks);
    assert_ok(lw_lane_hold());
    finish_task(start_task(release, value));
    assert_ok(lw_lane_release());
    assert_int_equal(finalized, 0);
    blank();
    assert_int_equal(finalized, 1);
}

enum { BATCH = 2000 };

static void release_batch(void *values)
{
    for (size_t i = 0; i < BATCH; i++)
        lw_value_release(((lw_value **)values)[i]);
}

TEST(releases_from_many_threads_beside_the_vms_own_work_are_each_finalised_once)
{
    static const lw_payload_hooks hooks = {"counted", NULL, count_finalizer};
    static lw_value *values[4][BATCH];
    struct task *collectors[COUNT(values)];
    for (size_t i = 0; i < COUNT(values); i++) {
        for (size_t j = 0; j < BATCH; j++)
            values[i][j] = with_finalizer(&hooks);
        collectors[i] = start_task(release_batch, values[i]);
    }
    for (size_t i = 0; i < COUNT(values); i++)
        finish_task(collectors[i]);
    lw_vm_collect(main_vm());
    assert_int_equal(finalized, COUNT(values) * BATCH);
}

static void run_chore(RXPA_UNUSED lw_chore *chore)
{
    assert_lane_held();
    note("chore");
}

HOST_FUNCTION(collect)
{
    lw_vm_collect(vm);
    note("collected");
    return LW_OK;
}

TEST(a_chore_waits_for_a_place_where_the_lane_may_be_taken)
{
    lw_chore chore = {.run = run_chore};
    lw_vm_post(main_vm(), &chore);
    assert_ok(lw_call(define(main_vm(), "host.a", LW_REENTRANT, collect, NULL), 0, NULL, NULL));
    assert_journal("collected chore");
    lw_vm_post(main_vm(), &chore);
    assert_ok(lw_call(define(main_vm(), "host.b", LW_LEGACY, collect, NULL), 0, NULL, NULL));
    assert_journal("chore collected");
}

TEST(destroying_a_vm_does_what_was_left_before_its_sessions_go)
{
    static const lw_payload_hooks hooks = {"counted", NULL, count_finalizer};
    lw_vm *vm = new_vm();
    load(vm, new_mock("a", MOCK_V2)->path);
    lw_value *value = lw_value_create(vm);
    assert_ok(lw_set_payload(value, "a", 1, &hooks));
    lw_value_release(value);
    lw_chore chore = {.run = run_chore};
    lw_vm_post(vm, &chore);
    take_journal();
    lw_vm_destroy(vm);
    assert_journal("chore a.destroy(1)");
    assert_int_equal(finalized, 1);
}
