#include "tests/lane/crowd.h"

#include <pthread.h>

static volatile uint64_t passes;
static volatile int inside;

void pass(void)
{
    assert_int_equal(lw_lane_hold(), LW_OK);
    int found = inside++;
    uint64_t before = passes;
    passes = before + 1;
    int left = --inside;
    assert_int_equal(lw_lane_release(), LW_OK);
    assert_int_equal(found + left, 0);
}

void reserve_lane(void)
{
    /* More than the longest streak that is ever asked for. */
    for (int i = 0; i < 5000; i++)
        pass();
    assert_int_equal(lw_lane_current_mode(), LW_LANE_DIRECT);
}

uint64_t count_passes(void)
{
    assert_ok(lw_lane_hold());
    uint64_t count = passes;
    assert_ok(lw_lane_release());
    return count;
}

static struct {
    void (*body)(size_t index);
    atomic_size_t started;
    pthread_barrier_t start;
} crowd;

static void run_member(RXPA_UNUSED void *argument)
{
    pthread_barrier_wait(&crowd.start);
    crowd.body(crowd.started++);
}

void run_threads(size_t count, void (*body)(size_t index))
{
    struct task *tasks[64];
    assert_in_range(count, 1, COUNT(tasks));
    crowd.body = body;
    crowd.started = 0;
    pthread_barrier_init(&crowd.start, NULL, (unsigned)count);
    for (size_t i = 0; i < count; i++)
        tasks[i] = start_task(run_member, NULL);
    for (size_t i = 0; i < count; i++)
        finish_task(tasks[i]);
    pthread_barrier_destroy(&crowd.start);
}

static void reserve_and_idle(RXPA_UNUSED void *argument)
{
    reserve_lane();
    stop_at_checkpoint();
}

struct task *start_idle_holder(void)
{
    struct task *holder = start_task(reserve_and_idle, NULL);
    await_checkpoint();
    return holder;
}
