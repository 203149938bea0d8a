/* Unsafe: each procedure is safe beside itself, but the two guard one variable with different
 * locks. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t removing = PTHREAD_MUTEX_INITIALIZER;
static rxinteger stock;

PROCEDURE(add)
{
    pthread_mutex_lock(&adding);
    RETURNINT(++stock);
    pthread_mutex_unlock(&adding);
}

PROCEDURE(take)
{
    pthread_mutex_lock(&removing);
    RETURNINT(--stock);
    pthread_mutex_unlock(&removing);
}

LOADFUNCS
ADDPROC(add, "two_locks.add", "b", ".int", "");
ADDPROC(take, "two_locks.take", "b", ".int", "");
ENDLOADFUNCS
