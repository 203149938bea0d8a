/* A first-come queue of threads. All but the one at the front sleep. */
#ifndef LW_ADAPTERS_QUEUE_H
#define LW_ADAPTERS_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* On the waiting thread's stack, from lw_queue_join to lw_queue_leave. */
typedef struct lw_place {
    struct lw_place *behind; /* guarded by the queue's mutex */
    _Atomic uint32_t at_front;
} lw_place;

typedef struct lw_queue {
    pthread_mutex_t mutex;
    _Atomic(lw_place *) back; /* written under the mutex; NULL if the queue is empty */
} lw_queue;

#define LW_QUEUE_INITIALIZER                                                                       \
    {                                                                                              \
        .mutex = PTHREAD_MUTEX_INITIALIZER                                                         \
    }

/* Returns when this thread is at the front, and says whether anyone was ahead of it. */
bool lw_queue_join(lw_queue *queue, lw_place *place);

/* For the thread at the front: wakes the one behind it. */
void lw_queue_leave(lw_queue *queue, lw_place *place);

static inline bool lw_queue_is_empty(const lw_queue *queue)
{
    return !atomic_load_explicit(&queue->back, memory_order_relaxed);
}

#endif
