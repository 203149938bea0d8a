#include "adapters/queue.h"

#include "adapters/system.h"

bool lw_queue_join(lw_queue *queue, lw_place *place)
{
    *place = (lw_place){0};
    pthread_mutex_lock(&queue->mutex);
    lw_place *ahead = atomic_exchange_explicit(&queue->back, place, memory_order_relaxed);
    if (ahead)
        ahead->behind = place;
    pthread_mutex_unlock(&queue->mutex);

    /* Pairs with the release in lw_queue_leave. */
    while (ahead && !atomic_load_explicit(&place->at_front, memory_order_acquire))
        lw_sleep_on(&place->at_front, 0, LW_FOREVER);
    return ahead != NULL;
}

void lw_queue_leave(lw_queue *queue, lw_place *place)
{
    pthread_mutex_lock(&queue->mutex);
    lw_place *behind = place->behind;
    if (!behind)
        atomic_store_explicit(&queue->back, NULL, memory_order_relaxed);
    pthread_mutex_unlock(&queue->mutex);

    if (behind) {
        atomic_store_explicit(&behind->at_front, 1, memory_order_release);
        lw_wake(&behind->at_front);
    }
}
