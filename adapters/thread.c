#include "adapters/thread.h"

#include "adapters/gate.h"
#include "platform/copies.h"
#include "platform/memory.h"

#include <laneway/unwind.h>

#include <errno.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards both lists */
static lw_caller *all_callers;
static lw_caller *vacant_callers;

static pthread_key_t exit_key;
static bool can_clean_up;

static void lock_callers(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock_callers(void)
{
    pthread_mutex_unlock(&mutex);
}

static void vacate(lw_caller *caller)
{
    lock_callers();
    caller->next_vacant = vacant_callers;
    vacant_callers = caller;
    unlock_callers();
}

static void end_thread(void *data)
{
    lw_caller *caller = data;
    lw_unwind_to(0);
    lw_gate_abandon_suspended();
    for (const lw_lane *lane = &lw_process_lane; lane; lane = lane->next)
        if (caller->seats[lane->number])
            lw_lane_surrender(caller->seats[lane->number]);
    lw_frames_close();
    vacate(caller);
}

/* The child of a fork has only the thread that forked. The other callers are never used again. */
static void forget_other_threads(void)
{
    lw_caller *own = lw_top->caller;
    for (lw_caller *caller = all_callers; caller; caller = caller->next)
        caller->vanished = caller != own;
    vacant_callers = NULL;
    if (own)
        atomic_store_explicit(&own->thread, lw_thread_id(), memory_order_relaxed);
    for (lw_lane *lane = &lw_process_lane; lane; lane = lane->next)
        lw_lane_recover_from_fork(lane, all_callers, own);
    lw_wants_recover_from_fork();
    unlock_callers();
}

static void prepare_process(void)
{
    can_clean_up = pthread_key_create(&exit_key, end_thread) == 0 &&
                   pthread_atfork(lock_callers, unlock_callers, forget_other_threads) == 0;
}

static lw_caller *find_caller(void)
{
    lock_callers();
    lw_caller *caller = vacant_callers;
    if (caller)
        vacant_callers = caller->next_vacant;
    unlock_callers();
    if (caller)
        return caller;

    caller = lw_allocate_aligned(sizeof *caller, alignof(lw_caller));
    if (!caller)
        return NULL;
    *caller =
        (lw_caller){.seat = {.lane = &lw_process_lane, .caller = caller}, .seats = {&caller->seat}};
    lock_callers();
    caller->next = all_callers;
    all_callers = caller;
    unlock_callers();
    return caller;
}

lw_status lw_thread_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lw_top->caller)
        return LW_OK;
    lw_barrier_prepare();
    lw_stay_mapped();
    pthread_once(&once, prepare_process);
    lw_caller *caller = can_clean_up ? find_caller() : NULL;
    if (!caller)
        return LW_NO_MEMORY;
    atomic_store_explicit(&caller->thread, lw_thread_id(), memory_order_relaxed);
    if (pthread_setspecific(exit_key, caller) == 0 && lw_frames_open(caller) == LW_OK)
        return LW_OK;
    pthread_setspecific(exit_key, NULL);
    vacate(caller);
    return LW_NO_MEMORY;
}

lw_seat *lw_thread_sit(lw_lane *lane)
{
    int saved = errno;
    lw_seat *seat = lw_allocate_aligned(sizeof *seat, alignof(lw_seat));
    errno = saved;
    if (seat)
        *seat = (lw_seat){.lane = lane, .caller = lw_top->caller};
    return lw_top->caller->seats[lane->number] = seat;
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
