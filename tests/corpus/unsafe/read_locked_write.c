/* Unsafe: a lookup counts its hits while it holds only the read side of the lock. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static rxinteger hits;

PROCEDURE(look)
{
    pthread_rwlock_rdlock(&lock);
    RETURNINT(++hits);
    pthread_rwlock_unlock(&lock);
}

LOADFUNCS
ADDPROC(look, "read_locked_write.look", "b", ".int", "");
ENDLOADFUNCS
