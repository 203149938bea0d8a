/* Unsafe: the mutex lacks `static`, so each call locks one of its own. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static rxinteger total;

PROCEDURE(add)
{
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    total += GETINT(ARG0) % 100;
    RETURNINT(total);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(add, "local_lock.add", "b", ".int", "amount=.int");
ENDLOADFUNCS
