/* A thread that is cancelled or exits while it holds, awaits or has reserved the lane. */
#include "tests/fixture/fixture.h"

#include <pthread.h>
#include <unistd.h>

static void (*last_act)(void);

PROCEDURE(die)
{
    RETURNSTR("a result that is never delivered, and is too long to be kept inside a value");
    last_act();
}

static void exit_thread(void)
{
    pthread_exit(NULL);
}

static void await_cancellation(void)
{
    pthread_cancel(pthread_self());
    pthread_testcancel();
}

static void call_in_main_vm(RXPA_UNUSED void *argument)
{
    lw_call(find(main_vm(), "a.die"), 0, NULL, NULL);
    fail_msg("the call returned");
}

static void die_on_lane_in_session(void (*act)(void))
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "die", die, "", "");
    assert_ok(load_with_policy(main_vm(), mock->path, "a=legacy"));
    take_journal();
    last_act = act;
    finish_task(start_task(call_in_main_vm, NULL));
    assert_journal("a.enter(1) a.leave(0)");
    assert_lane_free();
}

TEST(a_thread_that_exits_in_a_call_leaves_its_session_and_the_lane)
{
    die_on_lane_in_session(exit_thread);
}

TEST(a_thread_that_is_cancelled_in_a_call_leaves_its_session_and_the_lane)
{
    die_on_lane_in_session(await_cancellation);
}

static void keep_holding(RXPA_UNUSED void *argument)
{
    assert_ok(lw_lane_hold());
}

TEST(threads_that_end_holding_the_lane_give_it_back)
{
    for (int i = 0; i < 200; i++)
        finish_task(start_task(keep_holding, NULL));
    assert_ok(lw_lane_hold());
    assert_lane_held();
    assert_ok(lw_lane_release());
}

static void wait_with_cancellation_pending(RXPA_UNUSED void *argument)
{
    pthread_cancel(pthread_self());
    lw_lane_hold();
    pthread_testcancel();
    note("not cancelled");
}

TEST(a_waiter_that_is_cancelled_holds_up_nobody_behind_it)
{
    assert_ok(lw_lane_hold());
    struct task *waiter = start_task(wait_with_cancellation_pending, NULL);
    assert_task_waits(waiter);
    assert_lane_held();
    assert_ok(lw_lane_release());
    finish_task(waiter);
    assert_journal("");
    assert_lane_free();
}

static void load_with_cancellation_pending(void *path)
{
    pthread_cancel(pthread_self());
    note("%s", lw_status_name(lw_load(main_vm(), path, NULL, NULL)));
    pthread_testcancel();
}

TEST(a_load_is_finished_before_a_cancellation_acts)
{
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    mock->quiet = true;
    main_vm();
    finish_task(start_task(load_with_cancellation_pending, mock->path));
    assert_journal("LW_OK");
}
