/* A first-come queue of threads. All but the one at the front sleep. */
#ifndef LW_ADAPTERS_QUEUE_H
#define LW_ADAPTERS_QUEUE_H

#include "adapters/wait.h"

#include <pthread.h>

/* On the waiting thread's stack while it is in the queue. The queue's mutex guards the links. */
typedef struct lw_place {
    struct lw_place *ahead;
    struct lw_place *behind;
    _Atomic uint32_t at_front;
    bool slept; /* someone was ahead when it joined */
} lw_place;

typedef struct lw_queue {
    pthread_mutex_t mutex;
    _Atomic(lw_place *) back; /* written under the mutex; NULL if the queue is empty */
} lw_queue;

#define LW_QUEUE_INITIALIZER                                                                       \
    {                                                                                              \
        .mutex = PTHREAD_MUTEX_INITIALIZER                                                         \
    }

/* Returns when this thread is at the front; or with false, and out of the queue, at the deadline.
 */
bool lw_queue_join(lw_queue *queue, lw_place *place, lw_wait *wait);

/* If the place was the front, wakes the thread behind it. */
void lw_queue_leave(lw_queue *queue, lw_place *place);

static inline bool lw_queue_is_empty(const lw_queue *queue)
{
    return !atomic_load_explicit(&queue->back, memory_order_relaxed);
}

#endif
