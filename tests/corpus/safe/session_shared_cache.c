/* Safe: sessions share a locked cache, which changes no VM's results. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger squares[16];

RXPA_PLUGIN_SESSION_AWARE(create_number, free, enter, leave, session_affine)

PROCEDURE(add_square)
{
    rxinteger number = GETINT(ARG0) & 15;
    pthread_mutex_lock(&lock);
    if (squares[number] == 0)
        squares[number] = number * number;
    *session_number() += squares[number];
    pthread_mutex_unlock(&lock);
    RETURNINT(*session_number());
}

LOADFUNCS
ADDPROC(add_square, "session_shared_cache.add_square", "b", ".int", "number=.int");
ENDLOADFUNCS
