#include "adapters/cycles.h"

#include "adapters/lanes.h"
#include "adapters/turnstile.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static lw_want *wants;
static size_t want_count;

/* A thread raises its depth on the way into a lane, so the one that it wants does not count. */
static bool holds_lane(const lw_want *waiter, const lw_lane *lane)
{
    const lw_seat *seat = waiter->caller->seats[lane->number];
    return lane != waiter->lane && seat && lw_seat_depth(seat) > 0;
}

static bool holds_anything(const lw_want *waiter)
{
    for (const lw_lane *lane = &lw_process_lane; lane; lane = lane->next)
        if (holds_lane(waiter, lane))
            return true;
    return waiter->caller->turnstiles > 0;
}

/* The want of the listed thread that has what this one wants; or NULL. */
static const lw_want *blocker_of(const lw_want *want)
{
    const lw_want *other = wants;
    while (other && !(want->lane ? holds_lane(other, want->lane)
                                 : other->caller == want->turnstile->occupant))
        other = other->next;
    return other;
}

/* The last want of a cycle that this one must break; or NULL. The chain may run into a cycle of
 * others, so its length is bounded. */
static const lw_want *find_cycle(const lw_want *want)
{
    const lw_want *link = want;
    for (size_t steps = 0; link && (link->lane || want->turnstile) && steps < want_count; steps++) {
        const lw_want *blocker = blocker_of(link);
        if (blocker == want)
            return link;
        link = blocker;
    }
    return NULL;
}

static void unlist(lw_want *want)
{
    lw_want **link = &wants;
    while (*link && *link != want)
        link = &(*link)->next;
    /* A fork from a wait hook empties the list. */
    if (*link) {
        *link = want->next;
        want_count--;
    }
    want->listed = false;
}

lw_status lw_want_judge(lw_want *want)
{
    if (!holds_anything(want))
        return LW_OK;
    pthread_mutex_lock(&mutex);
    if (!want->listed) {
        want->listed = true;
        want->next = wants;
        wants = want;
        want_count++;
    }
    const lw_want *last = find_cycle(want);
    if (last && want->lane)
        snprintf(want->caller->blame, sizeof want->caller->blame,
                 "lanes are nested in opposite orders: this thread holds %s and wants %s, "
                 "whose holder is waiting for it",
                 last->lane->account.name, want->lane->account.name);
    if (last)
        unlist(want);
    pthread_mutex_unlock(&mutex);
    return !last ? LW_OK : want->lane ? LW_LANE_CYCLE : LW_DEADLOCK;
}

void lw_want_withdraw(lw_want *want)
{
    if (!want->listed)
        return;
    pthread_mutex_lock(&mutex);
    unlist(want);
    pthread_mutex_unlock(&mutex);
}

void lw_wants_recover_from_fork(void)
{
    pthread_mutex_init(&mutex, NULL);
    wants = NULL;
    want_count = 0;
}
