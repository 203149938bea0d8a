/* Safe: double-checked locking done right, with a flag that is released and acquired. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool ready;
static rxinteger columns;

PROCEDURE(width)
{
    if (!atomic_load_explicit(&ready, memory_order_acquire)) {
        pthread_mutex_lock(&lock);
        if (!atomic_load_explicit(&ready, memory_order_relaxed)) {
            columns = 80;
            atomic_store_explicit(&ready, true, memory_order_release);
        }
        pthread_mutex_unlock(&lock);
    }
    RETURNINT(columns);
}

LOADFUNCS
ADDPROC(width, "acquire_release.width", "b", ".int", "");
ENDLOADFUNCS
