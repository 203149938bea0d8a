/* Unsafe: the data is always locked, but the lock itself is initialised on first use. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdbool.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static bool initialised;
static pthread_mutex_t lock;
static rxinteger issued;

PROCEDURE(next)
{
    if (!initialised) {
        pthread_mutex_init(&lock, NULL);
        initialised = true;
    }
    pthread_mutex_lock(&lock);
    rxinteger ticket = ++issued;
    pthread_mutex_unlock(&lock);
    RETURNINT(ticket);
}

LOADFUNCS
ADDPROC(next, "lazy_lock.next", "b", ".int", "");
ENDLOADFUNCS
