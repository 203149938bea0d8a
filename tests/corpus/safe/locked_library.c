/* Safe: the library is not, but every call into it is under one mutex. */
#include "tests/corpus/libraries/checksum.h"

#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

PROCEDURE(sum)
{
    pthread_mutex_lock(&lock);
    RETURNINT(checksum(GETSTRING(ARG0)));
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(sum, "locked_library.sum", "b", ".int", "text=.string");
ENDLOADFUNCS
