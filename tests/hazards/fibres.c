#include "tests/fixture/fixture.h"

static void (*inside)(void);

PROCEDURE(call_back)
{
    char *copy = GETSTRING(ARG0);
    void (*act)(void) = inside;
    inside = NULL;
    if (act)
        act();
    RETURNSTR(copy);
}

static struct mock *mock;
static lw_plugin *plugin;
static lw_value *result;

static void call_with_callback(const char *name, void (*act)(void))
{
    mock = new_mock("a", MOCK_V2);
    mock_add(mock, "session", call_back, ".string", "text=.string");
    mock_add(mock, "legacy", call_back, ".string", "text=.string");
    plugin = load(main_vm(), mock->path);
    result = blank();
    take_journal();
    inside = act;
    assert_ok(CALL(find(main_vm(), name), result, string("first")));
    assert_null(inside);
}

static lw_suspension *suspend(void)
{
    lw_suspension *calls;
    assert_ok(lw_suspend(0, &calls));
    assert_int_equal(lw_unwind_mark(), 0);
    return calls;
}

static void run_another_vm(void)
{
    lw_suspension *calls = suspend();
    lw_vm *other = new_vm();
    load(other, mock->path);
    lw_value *text = lw_value_create(other);
    assert_ok(lw_set_string(text, "other"));
    assert_ok(CALL(find(other, "a.session"), NULL, text));
    lw_vm_destroy(other);
    assert_ok(lw_resume(calls));
}

TEST(another_vm_runs_outside_a_suspended_calls_session)
{
    call_with_callback("a.session", run_another_vm);
    assert_journal("a.enter(1) a.leave(0) a.create(2) a.enter(2) a.leave(0) a.destroy(2) "
                   "a.enter(1) a.leave(0)");
    assert_string_equal(lw_get_string(result), "first");
}

static void fail_to_suspend(void)
{
    lw_suspension *calls;
    assert_status(lw_suspend(0, &calls), LW_HOLDS_LANE);
    assert_int_equal(lw_unwind_mark(), 1);
    assert_lane_held();
}

TEST(a_legacy_call_cannot_be_suspended)
{
    call_with_callback("a.legacy", fail_to_suspend);
}

static void fail_to_resume(void *calls)
{
    assert_status(lw_resume(calls), LW_WRONG_THREAD);
    lw_vm_destroy(new_vm());
    assert_status(lw_resume(calls), LW_WRONG_THREAD);
}

static void resume_in_wrong_places(void)
{
    lw_suspension *calls = suspend();
    finish_task(start_task(fail_to_resume, calls));
    assert_ok(lw_lane_hold());
    assert_status(lw_resume(calls), LW_MISUSE);
    assert_ok(lw_lane_release());
    mock->refuses = "enter";
    assert_status(lw_resume(calls), LW_SESSION_REFUSED);
    assert_int_equal(lw_unwind_mark(), 0);
    mock->refuses = NULL;
    assert_ok(lw_resume(calls));
    assert_status(lw_resume(calls), LW_MISUSE);
}

TEST(a_resumption_that_is_refused_can_be_tried_again)
{
    call_with_callback("a.session", resume_in_wrong_places);
    assert_journal("a.enter(1) a.leave(0) a.enter(1) a.enter(1) a.leave(0)");
    assert_string_equal(lw_get_string(result), "first");
}

static void pull_things_away(void)
{
    lw_suspension *calls = suspend();
    assert_status(lw_unload(plugin), LW_BUSY);
    lw_vm_destroy(main_vm());
    assert_error_has("cannot be destroyed");
    lw_value_destroy(result);
    result = string("untouched");
    assert_ok(lw_resume(calls));
}

TEST(a_suspended_call_still_counts_as_running)
{
    call_with_callback("a.session", pull_things_away);
    assert_string_equal(lw_get_string(result), "untouched");
}

static _Thread_local void *current;

static int enter(void *session, RXPA_UNUSED uint32_t capabilities, void **cookie)
{
    *cookie = current;
    current = session;
    return 0;
}

static void leave(void *cookie)
{
    current = cookie;
}

enum { FIBRES = 20 };

struct fibre {
    lw_gate *gate;
    size_t depth;
    lw_suspension *calls;
};

/* Gates stand in for calls, so that the fibres need no stacks. Some are left suspended. */
static void switch_at_random(void *all)
{
    struct fibre *fibres = all;
    for (int step = 0; step < 5000; step++) {
        struct fibre *fibre = &fibres[random_below(FIBRES)];
        assert_ok(lw_resume(fibre->calls));
        assert_int_equal(lw_unwind_mark(), fibre->depth);
        assert_ptr_equal(current, fibre->depth ? fibre : NULL);
        bool deeper = fibre->depth == 0 || random_below(2);
        assert_ok(deeper ? lw_gate_enter(fibre->gate) : lw_gate_leave(fibre->gate));
        fibre->depth = lw_unwind_mark();
        fibre->calls = suspend();
        assert_null(current);
    }
}

TEST(fibres_take_turns_in_any_order_and_may_outlast_their_thread)
{
    struct fibre fibres[FIBRES] = {0};
    for (struct fibre *fibre = fibres; fibre < fibres + FIBRES; fibre++)
        assert_ok(lw_gate_create(
            &(lw_gate_options){
                .policy = LW_SESSION, .session = fibre, .enter = enter, .leave = leave},
            &fibre->gate));
    finish_task(start_task(switch_at_random, fibres));
    for (struct fibre *fibre = fibres; fibre < fibres + FIBRES; fibre++)
        lw_gate_destroy(fibre->gate);
}

PROCEDURE(keep_a_child_across_a_yield)
{
    void *child = GETATTR(ARG0, 0);
    lw_suspension *calls = suspend();
    lw_remove_child(ARG0, 0);
    assert_ok(lw_resume(calls));
    assert_int_equal(GETINT(child), 0);
    assert_ptr_equal(INSERTATTR(ARG0, 0), child);
}

TEST(a_child_that_is_removed_meanwhile_is_blank_and_not_freed)
{
    lw_value *array = blank();
    lw_set_int(lw_insert_child(array, 0), 7);
    assert_ok(CALL(mock_procedure(MOCK_V1, keep_a_child_across_a_yield, "a=.int[]"), NULL, array));
}
