/* A thread's first call gives it a seat and a stack of frames, and its end takes them back. */
#include "adapters/gate.h"

#include <laneway/unwind.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the three below */
static lw_seat *vacant_seats;
static pthread_key_t exit_key;
static bool have_exit_key;

static void vacate(lw_seat *seat)
{
    pthread_mutex_lock(&mutex);
    seat->next_vacant = vacant_seats;
    vacant_seats = seat;
    pthread_mutex_unlock(&mutex);
}

static void end_thread(void *seat)
{
    lw_unwind_to(0);
    lw_lane_surrender(seat);
    lw_frames_close();
    vacate(seat);
}

static lw_seat *find_seat(void)
{
    pthread_mutex_lock(&mutex);
    if (!have_exit_key)
        have_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
    bool can_clean_up = have_exit_key;
    lw_seat *seat = vacant_seats;
    if (seat)
        vacant_seats = seat->next_vacant;
    pthread_mutex_unlock(&mutex);

    if (!seat && can_clean_up) {
        seat = aligned_alloc(alignof(lw_seat), sizeof *seat);
        if (seat)
            memset(seat, 0, sizeof *seat);
    }
    return seat;
}

static lw_status start_thread(void)
{
    lw_seat *seat = find_seat();
    if (!seat)
        return LW_NO_MEMORY;
    atomic_store_explicit(&seat->thread, lw_thread_id(), memory_order_relaxed);
    if (pthread_setspecific(exit_key, seat) == 0 && lw_frames_open(seat) == LW_OK)
        return LW_OK;
    pthread_setspecific(exit_key, NULL);
    vacate(seat);
    return LW_NO_MEMORY;
}

lw_status lw_thread_deepen(void)
{
    lw_status status = lw_top->seat ? LW_OK : start_thread();
    return status == LW_OK ? lw_frames_grow() : status;
}
