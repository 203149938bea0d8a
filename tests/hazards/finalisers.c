/* When finalisers run, and what they may do there. */
#include "tests/fixture/fixture.h"

#include <pthread.h>

static int finalized;

static void count(RXPA_UNUSED void *value)
{
    finalized++;
}

static const lw_payload_hooks counted = {"counted", NULL, count};

static lw_value *holding(lw_value *value, void *pointer, const lw_payload_hooks *hooks)
{
    assert_ok(lw_set_payload(value, &pointer, sizeof pointer, hooks));
    return value;
}

static void *held_by(void *value)
{
    return *(void **)lw_get_payload(value, NULL, NULL);
}

HOST_FUNCTION(clear_argument)
{
    lw_value_clear(argv[0]);
    return LW_OK;
}

PROCEDURE(call_legacy_callback)
{
    assert_ok(CALL(find(main_vm(), "host.clear"), NULL, ARG0));
    assert_int_equal(finalized, 0);
}

/* The reentrant procedure may be holding a lock that the finaliser takes. */
TEST(one_in_a_legacy_callback_waits_for_the_reentrant_call_around_it)
{
    define(main_vm(), "host.clear", LW_LEGACY, clear_argument, "a=.object");
    lw_proc *outer = mock_procedure(MOCK_V1, call_legacy_callback, "a=.object");
    assert_ok(CALL(outer, NULL, holding(blank(), NULL, &counted)));
    assert_int_equal(finalized, 1);
}

PROCEDURE(open_handle)
{
    holding(RETURN, NULL, &counted);
}

TEST(replaced_results_do_not_pile_up_under_a_hold)
{
    lw_proc *procs[] = {mock_procedure(MOCK_UNMARKED, open_handle, ""),
                        mock_procedure(MOCK_V2, open_handle, "")};
    lw_value *result = blank();
    assert_ok(lw_lane_hold());
    for (int i = 0; i < 10; i++) {
        assert_ok(lw_call(procs[i % 2], 0, NULL, result));
        assert_int_equal(finalized, i);
    }
    assert_ok(lw_lane_release());
}

static void destroy_held(void *value)
{
    lw_value_destroy(held_by(value));
    finalized++;
}

static void release_held(void *value)
{
    lw_value_release(held_by(value));
    finalized++;
}

static const lw_payload_hooks destroys = {"owner", NULL, destroy_held};

TEST(a_value_may_own_an_older_or_a_newer_one_when_the_vm_goes)
{
    static const lw_payload_hooks releases = {"owner", NULL, release_held};
    lw_vm *vm = new_vm();
    lw_value *values[6];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = lw_value_create(vm);
    holding(values[2], values[0], &destroys);
    holding(values[1], values[3], &destroys);
    holding(values[4], holding(values[5], NULL, &counted), &releases);
    lw_vm_destroy(vm);
    assert_int_equal(finalized, 4);
}

TEST(a_chain_of_owners_may_be_longer_than_calls_can_nest)
{
    lw_value *head = NULL;
    for (int i = 0; i < 3 * LW_MAX_NESTING; i++)
        head = holding(blank(), head, &destroys);
    lw_value_destroy(head);
    assert_int_equal(finalized, 3 * LW_MAX_NESTING);
}

static void use_vm(void *value)
{
    assert_ok(lw_set_string(lw_value_create(held_by(value)), "text"));
    note("finalize");
}

HOST_FUNCTION(destroy_another_vm)
{
    static const lw_payload_hooks hooks = {"user", NULL, use_vm};
    lw_vm *other = new_vm();
    load(other, "./a.rxplugin");
    load(other, "./b.rxplugin");
    holding(lw_value_create(other), other, &hooks);
    take_journal();
    lw_vm_destroy(other);
    note("returned");
    return LW_OK;
}

TEST(a_vm_that_is_destroyed_inside_a_reentrant_call_still_goes_in_order)
{
    new_mock("a", MOCK_V2);
    new_mock("b", MOCK_V2);
    assert_ok(lw_call(define(main_vm(), "host.run", LW_REENTRANT, destroy_another_vm, NULL), 0,
                      NULL, NULL));
    assert_journal("returned finalize b.destroy(1) a.destroy(1)");
}

static void destroy_vm(void *value)
{
    lw_vm_destroy(held_by(value));
    finalized++;
}

TEST(a_finaliser_may_destroy_its_own_vm)
{
    static const lw_payload_hooks hooks = {"last", NULL, destroy_vm};
    void (*const endings[])(lw_value *) = {lw_value_destroy, lw_value_clear, lw_value_release};
    for (size_t i = 0; i < COUNT(endings); i++) {
        lw_vm *vm = new_vm();
        holding(lw_value_create(vm), NULL, &counted);
        endings[i](holding(lw_value_create(vm), vm, &hooks));
        if (endings[i] == lw_value_release)
            lw_vm_collect(vm);
        assert_int_equal(finalized, 2 * (i + 1));
    }
}

static void count_and_be_cancelled(void *value)
{
    count(value);
    pthread_testcancel();
}

static void clear_with_cancellation_pending(void *array)
{
    pthread_cancel(pthread_self());
    lw_value_clear(array);
    note("not cancelled");
}

TEST(a_thread_that_is_cancelled_in_one_still_runs_the_rest)
{
    static const lw_payload_hooks hooks = {"closing", NULL, count_and_be_cancelled};
    lw_value *array = blank();
    for (size_t i = 0; i < 100; i++)
        holding(lw_insert_child(array, i), NULL, &hooks);
    finish_task(start_task(clear_with_cancellation_pending, array));
    assert_int_equal(finalized, 100);
    assert_journal("");
}
