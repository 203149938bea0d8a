/* Unsafe: it calls back while holding a plain mutex, so a nested call waits for itself. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger events;

PROCEDURE(publish)
{
    pthread_mutex_lock(&lock);
    events++;
    CALLMETHOD(ARG0, "rxsig1|changed|.void|", 0, NULL, RETURN);
    RETURNINT(events);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(publish, "reentry_deadlock.publish", "b", ".int", "listener=.object");
ENDLOADFUNCS
