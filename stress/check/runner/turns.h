/* Threads take turns: one runs, and the rest wait until it yields. So nothing in the runner needs a
 * lock, and nothing depends on timing. */
#ifndef STRESS_CHECK_RUNNER_TURNS_H
#define STRESS_CHECK_RUNNER_TURNS_H

#include <stdbool.h>

enum { NO_SEAT = -1 };

/* Keeps the first free seat from `lowest` for a thread that is about to start; or NO_SEAT. */
int turns_reserve(int lowest);

/* Frees a seat whose thread did not start. */
void turns_cancel(int seat);

/* Waits for this thread's first turn. Seat 0 has it at once. */
void turns_sit(int seat);

/* Gives up the seat. The next turn begins when this thread has exited. */
void turns_leave(void);

/* This thread's, or NO_SEAT. */
int turns_seat(void);

/* Lets each other thread have a turn. */
void turns_yield(void);

/* The same, for a thread that cannot go on. Gives false once it is clear that none can. */
bool turns_stall(void);

/* Says that this thread has done something that could let another go on. */
void turns_progress(void);

/* How often threads have stalled so far. */
unsigned turns_stalls(void);

#endif
