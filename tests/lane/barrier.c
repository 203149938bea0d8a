/* Sandboxes that refuse membarrier, or kill for it. */
#include "tests/lane/crowd.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* For this thread, and those that it starts later. */
static void filter_system_call(unsigned number, unsigned action)
{
    skip_if(EMULATED, "qemu-user has no seccomp");
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(filter), filter}), 0);
}

static void refuse(unsigned number)
{
    filter_system_call(number, SECCOMP_RET_ERRNO | EPERM);
}

static void pass_often(RXPA_UNUSED size_t index)
{
    for (int i = 0; i < 20000; i++)
        pass();
}

static void assert_lane_works_locked(void)
{
    uint64_t before = count_passes();
    run_threads(8, pass_often);
    pass_often(0);
    assert_int_equal(count_passes() - before, 9 * 20000);
    assert_int_equal(lw_lane_current_mode(), LW_LANE_LOCKED);
}

TEST(a_refusal_from_the_start_leaves_a_lock)
{
    refuse(SYS_membarrier);
    assert_lane_works_locked();
}

TEST(the_call_is_never_made_when_the_environment_says_so)
{
    /* musl makes the call itself, as it starts its first thread. */
    finish_task(start_task(free, NULL));
    filter_system_call(SYS_membarrier, SECCOMP_RET_KILL_PROCESS);
    setenv("LANEWAY_MEMBARRIER", "0", 1);
    assert_lane_works_locked();
}

TEST(a_later_refusal_still_takes_the_lane_from_an_idle_holder)
{
    cpu_set_t before;
    cpu_set_t after;
    filter_system_call(SYS_membarrier, SECCOMP_RET_ALLOW);
    struct task *holder = start_idle_holder();
    refuse(SYS_membarrier);
    sched_getaffinity(0, sizeof before, &before);
    errno = EDOM;
    lw_status status = lw_lane_hold();
    assert_int_equal(errno, EDOM);
    assert_ok(status);
    assert_ok(lw_lane_release());
    sched_getaffinity(0, sizeof after, &after);
    assert_true(CPU_EQUAL(&before, &after));
    release_checkpoint();
    finish_task(holder);
    assert_lane_works_locked();
}

TEST(with_no_barrier_at_all_a_call_fails_until_the_holder_answers)
{
    filter_system_call(SYS_membarrier, SECCOMP_RET_ALLOW);
    struct task *holder = start_idle_holder();
    refuse(SYS_membarrier);
    refuse(SYS_sched_setaffinity);
    assert_status(lw_lane_hold(), LW_NO_BARRIER);
    assert_status(lw_lane_hold(), LW_NO_BARRIER);
    assert_int_equal(lw_unwind_mark(), 0);
    release_checkpoint();
    finish_task(holder);
    assert_lane_works_locked();
}

TEST(with_no_barrier_at_all_a_call_in_flight_is_waited_for)
{
    filter_system_call(SYS_membarrier, SECCOMP_RET_ALLOW);
    reserve_lane();
    refuse(SYS_membarrier);
    refuse(SYS_sched_setaffinity);
    assert_ok(lw_lane_hold());
    assert_lane_held();
    assert_ok(lw_lane_release());
    assert_lane_free();
}
