/* Safe: readers share the lock, and the writer has it alone. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static rxinteger low, high;

PROCEDURE(move)
{
    pthread_rwlock_wrlock(&lock);
    low = GETINT(ARG0) % 1000;
    high = low + 10;
    pthread_rwlock_unlock(&lock);
}

PROCEDURE(middle)
{
    pthread_rwlock_rdlock(&lock);
    RETURNINT((low + high) / 2);
    pthread_rwlock_unlock(&lock);
}

LOADFUNCS
ADDPROC(move, "rwlock.move", "b", ".void", "to=.int");
ADDPROC(middle, "rwlock.middle", "b", ".int", "");
ENDLOADFUNCS
