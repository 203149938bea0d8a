#include "tests/lane/crowd.h"

#include <errno.h>
#include <sched.h>

enum { PASSES = 40000 };

static void pass_back_to_back(RXPA_UNUSED size_t index)
{
    for (int i = 0; i < PASSES; i++)
        pass();
}

TEST(threads_that_call_back_to_back_lose_no_update)
{
    run_threads(2, pass_back_to_back);
    run_threads(8, pass_back_to_back);
    run_threads(64, pass_back_to_back);
    assert_int_equal(count_passes(), (2 + 8 + 64) * PASSES);
}

static _Atomic uint64_t expected;

/* Bursts that are long enough to earn a reservation, and gaps in which it is found idle. */
static void pass_in_bursts(size_t index)
{
    unsigned short seed[3] = {(unsigned short)index, 1, 2};
    for (int burst = 0; burst < 150; burst++) {
        long length = nrand48(seed) % 6000;
        for (long i = 0; i < length; i++)
            pass();
        expected += (uint64_t)length;
        for (volatile long gap = nrand48(seed) % 20000; gap > 0; gap--)
            continue;
    }
}

TEST(threads_that_call_in_bursts_lose_no_update)
{
    run_threads(4, pass_in_bursts);
    assert_int_equal(count_passes(), expected);
}

static void yield_inside(RXPA_UNUSED size_t index)
{
    for (int i = 0; i < 300; i++) {
        assert_ok(lw_lane_hold());
        uint64_t before = count_passes();
        sched_yield();
        pass();
        assert_int_equal(count_passes(), before + 1);
        assert_ok(lw_lane_release());
    }
}

TEST(a_holder_that_loses_its_processor_still_excludes)
{
    run_threads(16, yield_inside);
    assert_int_equal(count_passes(), 16 * 300);
}

TEST(a_reserved_call_in_flight_is_waited_for_at_every_depth)
{
    reserve_lane();
    assert_ok(lw_lane_hold());
    assert_ok(lw_lane_hold());
    assert_lane_held();
    /* Revoked by now, but still inside: it may go deeper, and leaving one level frees nothing. */
    pass();
    assert_ok(lw_lane_release());
    assert_lane_held();
    assert_ok(lw_lane_release());
    assert_lane_free();
}

TEST(an_idle_reservation_holds_nobody_up)
{
    struct task *holder = start_idle_holder();
    pass();
    assert_int_equal(lw_lane_current_mode(), LW_LANE_LOCKED);
    release_checkpoint();
    finish_task(holder);
}

TEST(the_lane_is_direct_for_one_thread_and_again_after_contention)
{
    assert_int_equal(lw_lane_current_mode(), LW_LANE_DIRECT);
    pass();
    assert_int_equal(lw_lane_current_mode(), LW_LANE_DIRECT);
    run_threads(8, pass_back_to_back);
    reserve_lane();
}

static void leave_errno(RXPA_UNUSED size_t index)
{
    for (int i = 0; i < PASSES; i++) {
        errno = EDOM;
        lw_lane_hold();
        lw_lane_release();
        assert_int_equal(errno, EDOM);
    }
}

TEST(waiting_and_waking_leave_errno_alone)
{
    run_threads(8, leave_errno);
}
