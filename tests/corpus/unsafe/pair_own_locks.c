/* Unsafe beside locked_library: each plugin guards the one library with a mutex of its own. */
#include "tests/corpus/libraries/checksum.h"

#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

PROCEDURE(verify)
{
    pthread_mutex_lock(&lock);
    RETURNINT(checksum(GETSTRING(ARG0)) % 97);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(verify, "pair_own_locks.verify", "b", ".int", "text=.string");
ENDLOADFUNCS
