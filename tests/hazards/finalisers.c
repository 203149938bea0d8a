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

static const lw_payload_hooks uses_vm = {"user", NULL, use_vm};

HOST_FUNCTION(destroy_another_vm)
{
    lw_vm *other = new_vm();
    load(other, "./a.rxplugin");
    load(other, "./b.rxplugin");
    holding(lw_value_create(other), other, &uses_vm);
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

static lw_vm *new_vm_with_session(void)
{
    lw_vm *vm = new_vm();
    load(vm, new_mock("a", MOCK_V2)->path);
    take_journal();
    return vm;
}

TEST(a_vm_outlasts_a_finaliser_that_was_put_off_earlier)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(&(lw_gate_options){.policy = LW_REENTRANT}, &gate));
    lw_vm *vm = new_vm_with_session();
    assert_ok(lw_gate_enter(gate));
    lw_value_destroy(holding(lw_value_create(vm), vm, &uses_vm));
    lw_vm_destroy(vm);
    assert_journal("");
    assert_ok(lw_gate_leave(gate));
    assert_journal("finalize a.destroy(1)");
    lw_gate_destroy(gate);
}

TEST(one_that_timed_out_is_left_to_its_own_vm)
{
    lw_vm *vm = new_vm_with_session();
    lw_value *value = holding(lw_value_create(vm), vm, &uses_vm);
    struct task *occupant = occupy_lane();
    lw_set_deadline(1000000);
    lw_value_destroy(value);
    vacate_lane(occupant);
    lw_vm_collect(main_vm());
    assert_journal("");
    lw_vm_destroy(vm);
    assert_journal("finalize a.destroy(1)");
}

static jmp_buf handler;

static void jump(RXPA_UNUSED void *value)
{
    longjmp(handler, 1);
}

TEST(a_teardown_that_a_finaliser_jumps_out_of_is_finished_by_unwinding)
{
    static const lw_payload_hooks jumps = {"jumping", NULL, jump};
    lw_vm *vm = new_vm_with_session();
    holding(lw_value_create(vm), vm, &uses_vm);
    holding(lw_value_create(vm), NULL, &jumps);
    if (setjmp(handler) == 0)
        lw_vm_destroy(vm);
    note("caught");
    lw_unwind_to(0);
    assert_journal("caught finalize a.destroy(1)");
}

static void fail_and_count(void *value)
{
    assert_null(lw_find(held_by(value), "no.such"));
    assert_contains(lw_vm_error(held_by(value)), "no.such");
    finalized++;
}

static const lw_payload_hooks failing = {"failing", NULL, fail_and_count};

PROCEDURE(open_and_signal)
{
    holding(RETURN, main_vm(), &failing);
    RETURNSIGNAL(SIGNAL_NOTREADY, "the call's own")
}

TEST(ones_own_failure_does_not_replace_the_calls)
{
    enum mock_kind kinds[] = {MOCK_UNMARKED, MOCK_V1, MOCK_V2};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        lw_proc *proc = mock_procedure(kinds[i], open_and_signal, "");
        assert_signal(lw_call(proc, 0, NULL, NULL), LW_SIGNAL_NOTREADY);
        assert_string_equal(lw_vm_signal_detail(main_vm()), "the call's own");
        assert_int_equal(finalized, i + 1);
    }
}

TEST(ones_own_failure_does_not_replace_a_copys)
{
    lw_value *deepest = blank(), *source = holding(blank(), main_vm(), &failing);
    for (int depth = 0; depth < LW_MAX_VALUE_DEPTH; depth++)
        deepest = lw_insert_child(deepest, 0);
    assert_non_null(lw_insert_child(source, 0));
    assert_status(lw_value_copy(deepest, source), LW_DEPTH_LIMIT);
    assert_int_equal(finalized, 1);
    assert_status(lw_vm_status(main_vm()), LW_DEPTH_LIMIT);
    lw_value_destroy(source);
}

static void destroy_own_vm(void *value)
{
    lw_vm_destroy(held_by(value));
    finalized++;
}

HOST_FUNCTION(fail_with_a_fatal_result)
{
    static const lw_payload_hooks fatal = {"fatal", NULL, destroy_own_vm};
    holding(result, vm, &fatal);
    return lw_raise(vm, LW_SIGNAL_ERROR, "the last words");
}

TEST(one_may_destroy_the_vm_whose_call_has_just_failed)
{
    lw_proc *proc = define(new_vm(), "host.fail", LW_REENTRANT, fail_with_a_fatal_result, "");
    assert_status(lw_call(proc, 0, NULL, NULL), LW_SIGNAL);
    assert_int_equal(finalized, 1);
}
