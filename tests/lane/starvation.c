/* Overtaking is bounded. The busy threads never stop by themselves, so a lane that starves a thread
 * makes these run out of time. */
#include "tests/lane/crowd.h"

#include <pthread.h>
#include <signal.h>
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

static _Atomic pthread_t waiter_thread;

static void wait_for_lane(RXPA_UNUSED void *argument)
{
    waiter_thread = pthread_self();
    pass();
}

static void stall(RXPA_UNUSED int signal_number)
{
    stop_at_checkpoint();
}

/* The waiter is stalled in a signal handler, as if the scheduler were slow to run it. */
TEST(a_free_lane_is_kept_for_the_waiter_that_it_was_promised_to)
{
    /* With a reservation, the waiter would have the lock already. */
    setenv("LANEWAY_MEMBARRIER", "0", 1);
    assert_ok(lw_lane_hold());
    struct task *waiter = start_task(wait_for_lane, NULL);
    assert_task_waits(waiter);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = stall}, NULL);
    pthread_kill(waiter_thread, SIGUSR1);
    await_checkpoint();
    assert_ok(lw_lane_release());

    lw_set_deadline(5000000);
    assert_status(lw_lane_hold(), LW_TIMED_OUT);
    release_checkpoint();
    finish_task(waiter);
    assert_int_equal(count_passes(), 1);
}
