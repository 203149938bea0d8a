/* Overtaking is bounded. The busy threads never stop by themselves, so a lane that starves a thread
 * makes these run out of time. */
#include "tests/lane/crowd.h"

#include <unistd.h>

static atomic_size_t unsatisfied;

/* Leaves the lane free for a few nanoseconds in each 100 microseconds. */
static void hog_slowly(void)
{
    assert_ok(lw_lane_hold());
    usleep(100);
    assert_ok(lw_lane_release());
}

static void (*hog)(void);

static void call_rarely_beside_hogs(size_t index)
{
    for (int i = 0; index == 0 && i < 50; i++) {
        usleep(1000);
        pass();
    }
    unsatisfied -= index == 0;
    while (unsatisfied > 0)
        hog();
}

TEST(a_rare_caller_gets_in_beside_tight_loops)
{
    hog = pass;
    unsatisfied = 1;
    run_threads(5, call_rarely_beside_hogs);
    assert_true(count_passes() > 50);
}

TEST(a_rare_caller_gets_in_beside_long_calls)
{
    hog = hog_slowly;
    unsatisfied = 1;
    run_threads(3, call_rarely_beside_hogs);
    assert_int_equal(count_passes(), 50);
}

static int needed;

static void hog_until_all_have_had_enough(RXPA_UNUSED size_t index)
{
    for (int i = 0; i < needed; i++)
        hog();
    for (unsatisfied--; unsatisfied > 0;)
        hog();
}

TEST(each_of_64_tight_loops_gets_turns)
{
    hog = pass;
    needed = 20000;
    unsatisfied = 64;
    run_threads(64, hog_until_all_have_had_enough);
    assert_true(count_passes() >= (uint64_t)64 * 20000);
}

static atomic_bool waiter_got_in;

static void wait_for_lane(RXPA_UNUSED void *argument)
{
    assert_ok(lw_lane_hold());
    waiter_got_in = true;
    assert_ok(lw_lane_release());
}

TEST(a_thread_that_has_waited_long_is_not_overtaken)
{
    /* With a reservation, the waiter would have the lock already. */
    setenv("LANEWAY_MEMBARRIER", "0", 1);
    assert_ok(lw_lane_hold());
    struct task *waiter = start_task(wait_for_lane, NULL);
    assert_task_waits(waiter);
    assert_ok(lw_lane_release());
    assert_ok(lw_lane_hold());
    assert_true(waiter_got_in);
    assert_ok(lw_lane_release());
    finish_task(waiter);
}
