/* Unsafe: a session works only on the thread that created it, but a VM may move. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdlib.h>

static void *create(void)
{
    pthread_t *owner = malloc(sizeof *owner);
    if (owner)
        *owner = pthread_self();
    return owner;
}

RXPA_PLUGIN_SESSION_AWARE(create, free, enter, leave, session_affine)

PROCEDURE(ping)
{
    if (!pthread_equal(*(pthread_t *)current, pthread_self()))
        RETURNSIGNAL(SIGNAL_FAILURE, "wrong thread")
    RETURNINT(1);
}

LOADFUNCS
ADDPROC(ping, "session_owner.ping", "b", ".int", "");
ENDLOADFUNCS
