#include "tests/fixture/fixture.h"

static char *current = "none";

static int enter(void *session, uint32_t capabilities, void **cookie)
{
    assert_int_equal(capabilities, 2);
    if (strcmp(session, "shut") == 0)
        return 1;
    *cookie = current;
    current = session;
    note("enter(%s)", current);
    return 0;
}

static void leave(void *cookie)
{
    current = cookie;
    note("leave(%s)", current);
}

static lw_gate *new_gate(lw_policy policy, char *session)
{
    lw_gate_options options = {sizeof options,         policy,      session, session ? enter : NULL,
                               session ? leave : NULL, .name = NULL};
    lw_gate *gate;
    assert_ok(lw_gate_create(&options, &gate));
    return gate;
}

static void leave_and_destroy(lw_gate *gate)
{
    assert_ok(lw_gate_leave(gate));
    lw_gate_destroy(gate);
}

TEST(the_default_gate_holds_the_lane_until_its_outermost_leave)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(NULL, &gate));
    assert_ok(lw_gate_enter(gate));
    assert_ok(lw_gate_enter(gate));
    assert_ok(lw_gate_leave(gate));
    assert_lane_held();
    leave_and_destroy(gate);
    assert_lane_free();
}

TEST(reentrant_and_session_gates_pass_an_occupied_lane_and_nest)
{
    lw_gate *gates[] = {new_gate(LW_SESSION, "a"), new_gate(LW_REENTRANT, NULL),
                        new_gate(LW_SESSION, "b")};
    struct task *occupant = occupy_lane();
    for (size_t i = 0; i < COUNT(gates); i++)
        assert_ok(lw_gate_enter(gates[i]));
    for (size_t i = COUNT(gates); i-- > 0;)
        leave_and_destroy(gates[i]);
    vacate_lane(occupant);
    assert_journal("enter(a) enter(b) leave(a) leave(none)");
}

static int enter_on_lane(void *session, uint32_t capabilities, void **cookie)
{
    assert_lane_held();
    return enter(session, capabilities, cookie);
}

static void leave_on_lane(void *cookie)
{
    assert_lane_held();
    leave(cookie);
}

TEST(a_legacy_gates_hooks_run_on_the_lane)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(
        &(lw_gate_options){0, LW_LEGACY, "a", enter_on_lane, .leave = leave_on_lane}, &gate));
    assert_ok(lw_gate_enter(gate));
    leave_and_destroy(gate);
    assert_journal("enter(a) leave(none)");
}

TEST(a_refused_session_leaves_nothing_held)
{
    lw_gate *gate = new_gate(LW_LEGACY, "shut");
    assert_status(lw_gate_enter(gate), LW_SESSION_REFUSED);
    assert_int_equal(lw_unwind_mark(), 0);
    assert_lane_free();
    assert_journal("");
    lw_gate_destroy(gate);
}

TEST(inconsistent_options_are_refused)
{
    const lw_gate_options bad[] = {
        {.policy = LW_SESSION},
        {.policy = LW_SESSION, .enter = enter},
        {.policy = LW_LEGACY, .leave = leave},
        {.policy = (lw_policy)77},
    };
    lw_gate *gate;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_status(lw_gate_create(&bad[i], &gate), LW_INVALID);
}

TEST(leaving_out_of_order_changes_nothing)
{
    lw_gate *outer = new_gate(LW_LEGACY, NULL);
    lw_gate *inner = new_gate(LW_LEGACY, NULL);
    assert_status(lw_gate_leave(outer), LW_MISUSE);
    assert_ok(lw_gate_enter(outer));
    assert_ok(lw_gate_enter(inner));
    assert_status(lw_gate_leave(outer), LW_MISUSE);
    assert_int_equal(lw_unwind_mark(), 2);
    leave_and_destroy(inner);
    leave_and_destroy(outer);
}

static lw_gate *surrounding;

PROCEDURE(leave_surrounding_gate)
{
    assert_status(lw_gate_leave(surrounding), LW_MISUSE);
}

TEST(a_legacy_call_nests_in_a_gate_and_cannot_leave_it)
{
    surrounding = new_gate(LW_LEGACY, NULL);
    assert_ok(lw_gate_enter(surrounding));
    assert_ok(lw_call(mock_procedure(MOCK_UNMARKED, leave_surrounding_gate, ""), 0, NULL, NULL));
    assert_lane_held();
    leave_and_destroy(surrounding);
}

static long count;

static void count_through(void *gate)
{
    for (int i = 0; i < 20000; i++) {
        assert_ok(lw_gate_enter(gate));
        count++;
        assert_ok(lw_gate_leave(gate));
    }
}

TEST(threads_share_a_legacy_gate_and_lose_no_update)
{
    lw_gate *gate = new_gate(LW_LEGACY, NULL);
    struct task *tasks[4];
    for (size_t i = 0; i < COUNT(tasks); i++)
        tasks[i] = start_task(count_through, gate);
    for (size_t i = 0; i < COUNT(tasks); i++)
        finish_task(tasks[i]);
    assert_int_equal(count, 80000);
    lw_gate_destroy(gate);
}

HOST_FUNCTION(enter_and_return)
{
    return lw_gate_enter(surrounding);
}

TEST(a_gate_that_a_host_function_leaves_open_ends_with_its_call)
{
    surrounding = new_gate(LW_LEGACY, "a");
    lw_call(define(main_vm(), "host.careless", LW_REENTRANT, enter_and_return, NULL), 0, NULL,
            NULL);
    assert_journal("enter(a) leave(none)");
    assert_int_equal(lw_unwind_mark(), 0);
    assert_lane_free();
    lw_gate_destroy(surrounding);
}
