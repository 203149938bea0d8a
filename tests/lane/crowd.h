/* Threads that keep passing through the lane, and check that each is alone there. */
#ifndef TESTS_LANE_CROWD_H
#define TESTS_LANE_CROWD_H

#include "tests/fixture/fixture.h"

/* Enters the lane, updates state that nothing else guards, and leaves. */
void pass(void);

/* Passes until the lane is reserved for this thread. */
void reserve_lane(void);

/* How many passes there have been, by that state. */
uint64_t count_passes(void);

/* Runs that many threads at once, and gives each its index. */
void run_threads(size_t count, void (*body)(size_t index));

/* A thread that reserves the lane, and then waits outside it at the checkpoint. */
struct task *start_idle_holder(void);

#endif
