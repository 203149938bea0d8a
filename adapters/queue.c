#include "adapters/queue.h"

bool lw_queue_join(lw_queue *queue, lw_place *place, lw_wait *wait)
{
    pthread_mutex_lock(&queue->mutex);
    lw_place *ahead = atomic_exchange_explicit(&queue->back, place, memory_order_relaxed);
    *place = (lw_place){.ahead = ahead, .at_front = !ahead, .slept = ahead != NULL};
    if (ahead)
        ahead->behind = place;
    pthread_mutex_unlock(&queue->mutex);

    /* Pairs with the release in lw_queue_leave. */
    while (!atomic_load_explicit(&place->at_front, memory_order_acquire)) {
        if (!lw_wait_sleep(wait, &place->at_front, false, LW_FOREVER)) {
            lw_queue_leave(queue, place);
            return false;
        }
    }
    return true;
}

void lw_queue_leave(lw_queue *queue, lw_place *place)
{
    pthread_mutex_lock(&queue->mutex);
    lw_place *ahead = place->ahead;
    lw_place *behind = place->behind;
    if (behind)
        behind->ahead = ahead;
    else
        atomic_store_explicit(&queue->back, ahead, memory_order_relaxed);
    if (ahead)
        ahead->behind = behind;
    else if (behind)
        atomic_store_explicit(&behind->at_front, true, memory_order_release);
    pthread_mutex_unlock(&queue->mutex);

    if (behind && !ahead)
        lw_wake(&behind->at_front);
}
