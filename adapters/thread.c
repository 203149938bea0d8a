#include "adapters/thread.h"

#include "adapters/gate.h"
#include "adapters/turnstile.h"
#include "platform/copies.h"
#include "platform/memory.h"

#include <laneway/unwind.h>

#include <errno.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards both lists */
static lw_seat *all_seats;
static lw_seat *vacant_seats;

static pthread_key_t exit_key;
static bool can_clean_up;

static void lock_seats(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock_seats(void)
{
    pthread_mutex_unlock(&mutex);
}

static void vacate(lw_seat *seat)
{
    lock_seats();
    seat->next_vacant = vacant_seats;
    vacant_seats = seat;
    unlock_seats();
}

static void end_thread(void *seat)
{
    lw_unwind_to(0);
    lw_gate_abandon_suspended();
    lw_lane_surrender(seat);
    lw_frames_close();
    vacate(seat);
}

/* The child of a fork has only the thread that forked. The other seats are never used again. */
static void forget_other_threads(void)
{
    lw_seat *own = lw_top->seat;
    for (lw_seat *seat = all_seats; seat; seat = seat->next)
        seat->vanished = seat != own;
    vacant_seats = NULL;
    if (own)
        atomic_store_explicit(&own->thread, lw_thread_id(), memory_order_relaxed);
    lw_lane_recover_from_fork(all_seats, own);
    lw_turnstiles_recover_from_fork();
    unlock_seats();
}

static void prepare_process(void)
{
    can_clean_up = pthread_key_create(&exit_key, end_thread) == 0 &&
                   pthread_atfork(lock_seats, unlock_seats, forget_other_threads) == 0;
}

static lw_seat *find_seat(void)
{
    lock_seats();
    lw_seat *seat = vacant_seats;
    if (seat)
        vacant_seats = seat->next_vacant;
    unlock_seats();
    if (seat)
        return seat;

    seat = lw_allocate_aligned(sizeof *seat, alignof(lw_seat));
    if (!seat)
        return NULL;
    memset(seat, 0, sizeof *seat);
    lock_seats();
    seat->next = all_seats;
    all_seats = seat;
    unlock_seats();
    return seat;
}

lw_status lw_thread_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lw_top->seat)
        return LW_OK;
    lw_barrier_prepare();
    lw_stay_mapped();
    pthread_once(&once, prepare_process);
    lw_seat *seat = can_clean_up ? find_seat() : NULL;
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
    int saved = errno;
    lw_status status = lw_thread_start();
    if (status == LW_OK)
        status = lw_frames_grow();
    errno = saved;
    return status;
}
