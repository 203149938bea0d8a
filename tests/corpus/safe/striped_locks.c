/* Safe: each bucket has its own lock, and neighbours share a word but no byte. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static unsigned char counts[2];

PROCEDURE(count)
{
    rxinteger bucket = GETINT(ARG0) & 1;
    pthread_mutex_lock(&locks[bucket]);
    RETURNINT(++counts[bucket]);
    pthread_mutex_unlock(&locks[bucket]);
}

LOADFUNCS
ADDPROC(count, "striped_locks.count", "b", ".int", "key=.int");
ENDLOADFUNCS
