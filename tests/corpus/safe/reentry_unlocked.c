/* Safe: it takes its number under the lock, and lets go before it calls back. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger events;

PROCEDURE(publish)
{
    pthread_mutex_lock(&lock);
    rxinteger event = ++events;
    pthread_mutex_unlock(&lock);
    CALLMETHOD(ARG0, "rxsig1|changed|.void|", 0, NULL, RETURN);
    RETURNINT(event);
}

LOADFUNCS
ADDPROC(publish, "reentry_unlocked.publish", "b", ".int", "listener=.object");
ENDLOADFUNCS
