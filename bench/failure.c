#include "bench/failure.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool failed; /* guarded by the mutex, as is the next */
static problem first_failure;

void case_failed(const problem *why)
{
    pthread_mutex_lock(&mutex);
    if (!failed)
        first_failure = *why;
    failed = true;
    pthread_mutex_unlock(&mutex);
}

bool any_case_failed(problem *why)
{
    pthread_mutex_lock(&mutex);
    bool any = failed;
    if (any)
        *why = first_failure;
    pthread_mutex_unlock(&mutex);
    return any;
}
