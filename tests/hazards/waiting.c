/* Hooks around a wait, deadlines, and holds. */
#include "tests/fixture/fixture.h"

#include <pthread.h>
#include <unistd.h>

static const uint64_t MILLISECOND = 1000000;

static pthread_mutex_t vm_lock = PTHREAD_MUTEX_INITIALIZER;

static void *unlock_vm(void *lock)
{
    note("before");
    pthread_mutex_unlock(lock);
    return "cookie";
}

static void lock_vm(void *lock, void *cookie)
{
    pthread_mutex_lock(lock);
    note("after:%s", (char *)cookie);
}

static const lw_wait_hooks vm_hooks = {sizeof vm_hooks, unlock_vm, lock_vm, &vm_lock};

static void call_back_into_vm(RXPA_UNUSED void *argument)
{
    assert_ok(lw_lane_hold());
    stop_at_checkpoint();
    pthread_mutex_lock(&vm_lock);
    note("callback");
    pthread_mutex_unlock(&vm_lock);
    assert_ok(lw_lane_release());
}

TEST(hooks_let_go_of_the_vms_lock_while_a_thread_waits)
{
    lw_proc *proc = mock_procedure(MOCK_UNMARKED, note_run, "");
    struct task *holder = start_task(call_back_into_vm, NULL);
    await_checkpoint();
    assert_ok(lw_set_wait_hooks(&vm_hooks));
    pthread_mutex_lock(&vm_lock);
    release_checkpoint();
    assert_ok(lw_call(proc, 0, NULL, NULL));
    assert_journal("before callback after:cookie ran");
    finish_task(holder);

    assert_ok(lw_call(proc, 0, NULL, NULL));
    assert_journal("ran");
    pthread_mutex_unlock(&vm_lock);
}

static void *call_from_hook(RXPA_UNUSED void *data)
{
    note("%s", lw_status_name(lw_lane_hold()));
    release_checkpoint();
    return NULL;
}

static void do_nothing(RXPA_UNUSED void *data, RXPA_UNUSED void *cookie)
{
}

TEST(a_legacy_call_from_the_hook_before_a_wait_is_refused)
{
    static const lw_wait_hooks hooks = {sizeof hooks, call_from_hook, do_nothing, NULL};
    struct task *occupant = occupy_lane();
    assert_ok(lw_set_wait_hooks(&hooks));
    assert_ok(lw_lane_hold());
    assert_ok(lw_lane_release());
    assert_journal("LW_MISUSE");
    finish_task(occupant);
    assert_status(lw_set_wait_hooks(&(lw_wait_hooks){.before = call_from_hook}), LW_INVALID);
}

static long milliseconds_in(const char *error)
{
    const char *figure = strstr(error, " for ");
    assert_non_null(figure);
    return strtol(figure + strlen(" for "), NULL, 10);
}

TEST(a_deadline_names_the_holder_and_how_long_it_has_held)
{
    lw_proc *proc = mock_procedure(MOCK_UNMARKED, note_run, "");
    lw_set_deadline(20 * MILLISECOND);
    struct task *occupant = occupy_lane();
    usleep(60000);
    for (int i = 0; i < 2; i++)
        assert_status(lw_call(proc, 0, NULL, NULL), LW_TIMED_OUT);
    assert_error_has("lane.stay has held the lane");
    assert_in_range(milliseconds_in(lw_vm_error(main_vm())), 100, 60000);
    assert_status(lw_lane_hold(), LW_TIMED_OUT);
    assert_contains(lw_gate_error(LW_TIMED_OUT), "lane.stay");
    assert_journal("");

    vacate_lane(occupant);
    assert_ok(lw_call(proc, 0, NULL, NULL));
    assert_journal("ran");
}

static void time_out(RXPA_UNUSED void *argument)
{
    assert_status(lw_lane_hold(), LW_TIMED_OUT);
    assert_contains(lw_gate_error(LW_TIMED_OUT), "(a hold) has held the lane");
}

TEST(every_thread_in_the_queue_behind_a_direct_call_times_out)
{
    lw_set_deadline(30 * MILLISECOND);
    lw_proc *proc = mock_procedure(MOCK_UNMARKED, note_run, "");
    assert_int_equal(lw_lane_current_mode(), LW_LANE_DIRECT);
    assert_ok(lw_lane_hold());
    assert_ok(lw_call(proc, 0, NULL, NULL));
    struct task *waiters[8];
    for (size_t i = 0; i < COUNT(waiters); i++)
        waiters[i] = start_task(time_out, NULL);
    for (size_t i = 0; i < COUNT(waiters); i++)
        finish_task(waiters[i]);
    assert_ok(lw_lane_release());
    lw_set_deadline(0);
    assert_lane_free();
}

static void note_finalizer(RXPA_UNUSED void *value)
{
    note("finalize");
}

TEST(a_finaliser_that_times_out_is_run_later)
{
    static const lw_payload_hooks hooks = {"noted", NULL, note_finalizer};
    lw_value *value = blank();
    assert_ok(lw_set_payload(value, "a", 1, &hooks));
    struct task *occupant = occupy_lane();
    lw_set_deadline(5 * MILLISECOND);
    lw_value_destroy(value);
    assert_journal("");
    vacate_lane(occupant);
    lw_vm_collect(main_vm());
    assert_journal("finalize");
}

static rxinteger key;

PROCEDURE(set_key)
{
    key = GETINT(ARG0);
}

PROCEDURE(get_key)
{
    RETURNINT(key);
}

static void set_other_key(RXPA_UNUSED void *argument)
{
    lw_vm *vm = new_vm();
    load(vm, "./a.rxplugin");
    assert_ok(CALL(find(vm, "a.set"), NULL, lw_value_create(vm)));
    lw_vm_destroy(vm);
}

TEST(a_hold_keeps_other_threads_out_between_two_calls)
{
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    mock_add(mock, "set", set_key, "", "key=.int");
    mock_add(mock, "get", get_key, ".int", "");
    load(main_vm(), mock->path);

    assert_ok(lw_lane_hold());
    assert_ok(CALL(find(main_vm(), "a.set"), NULL, number(7)));
    struct task *other = start_task(set_other_key, NULL);
    assert_task_waits(other);
    assert_int_equal(call_for_int(main_vm(), "a.get"), 7);
    assert_ok(lw_lane_release());
    finish_task(other);
    assert_int_equal(call_for_int(main_vm(), "a.get"), 0);
    assert_status(lw_lane_release(), LW_MISUSE);
}
