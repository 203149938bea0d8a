#include "stress/check/runner/turns.h"

#include "platform/system.h"
#include "stress/check/trace.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

static struct {
    sem_t turn;            /* which ThreadSanitizer understands */
    _Atomic uint32_t bell; /* counts the turns given, for the thread to sleep on */
    bool taken;
} seats[MOST_THREADS];

static _Thread_local int own_seat = NO_SEAT;
static unsigned stalls;
static unsigned stalls_at_progress;

/* Robust, and held by a thread that is leaving: its destructors run before anything else does. */
static pthread_mutex_t departure;
static bool departing;

int turns_reserve(int lowest)
{
    for (int seat = lowest; seat < MOST_THREADS; seat++) {
        if (!seats[seat].taken) {
            seats[seat].taken = true;
            sem_init(&seats[seat].turn, 0, seat == 0);
            return seat;
        }
    }
    return NO_SEAT;
}

void turns_cancel(int seat)
{
    seats[seat].taken = false;
}

/* Not sem_wait: that reads libc's data on its way to sleep, and so would open a watched page while
 * the next thread is running. */
static void await_turn(void)
{
    int error = errno;
    _Atomic uint32_t *bell = &seats[own_seat].bell;
    for (uint32_t heard = *bell; sem_trywait(&seats[own_seat].turn) != 0; heard = *bell)
        lw_sleep_on(bell, heard, LW_FOREVER);
    if (departing) {
        departing = false;
        pthread_mutex_lock(&departure);
        pthread_mutex_consistent(&departure);
        pthread_mutex_unlock(&departure);
    }
    errno = error;
}

static void pass_turn(void)
{
    int next = own_seat;
    do
        next = (next + 1) % MOST_THREADS;
    while (!seats[next].taken);
    sem_post(&seats[next].turn);
    seats[next].bell++;
    lw_wake(&seats[next].bell);
}

void turns_sit(int seat)
{
    own_seat = seat;
    await_turn();
}

void turns_leave(void)
{
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&departure, &robust);
    pthread_mutex_lock(&departure);
    departing = true;
    turns_cancel(own_seat);
    turns_progress();
    pass_turn();
    own_seat = NO_SEAT;
}

int turns_seat(void)
{
    return own_seat;
}

void turns_yield(void)
{
    pass_turn();
    await_turn();
}

bool turns_stall(void)
{
    stalls++;
    turns_yield();
    return stalls - stalls_at_progress < 2 * MOST_THREADS;
}

void turns_progress(void)
{
    stalls_at_progress = stalls;
}

unsigned turns_stalls(void)
{
    return stalls;
}
