/* Unsafe: when the lock is busy, the call goes ahead without it. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdbool.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger current;

PROCEDURE(echo)
{
    bool locked = pthread_mutex_trylock(&lock) == 0;
    current = GETINT(ARG0);
    SETSTRING(RETURN, "");
    RETURNINT(current);
    if (locked)
        pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(echo, "failed_trylock.echo", "b", ".int", "number=.int");
ENDLOADFUNCS
