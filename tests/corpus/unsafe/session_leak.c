/* Unsafe: a setting that belongs in the session is in a locked static, so one VM sets another's. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger precision = 9;

RXPA_PLUGIN_SESSION_AWARE(create_number, free, enter, leave, session_affine)

PROCEDURE(set)
{
    pthread_mutex_lock(&lock);
    precision = GETINT(ARG0);
    pthread_mutex_unlock(&lock);
}

PROCEDURE(get)
{
    pthread_mutex_lock(&lock);
    RETURNINT(precision);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(set, "session_leak.set", "b", ".void", "digits=.int");
ADDPROC(get, "session_leak.get", "b", ".int", "");
ENDLOADFUNCS
