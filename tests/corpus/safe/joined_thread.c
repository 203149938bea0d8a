/* Safe: each call starts a thread on its own data, and joins it. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static void *invert(void *number)
{
    *(rxinteger *)number = ~*(rxinteger *)number;
    return NULL;
}

PROCEDURE(inverse)
{
    rxinteger number = GETINT(ARG0);
    pthread_t worker;
    if (pthread_create(&worker, NULL, invert, &number) != 0)
        RETURNSIGNAL(SIGNAL_FAILURE, "cannot start a thread")
    pthread_join(worker, NULL);
    RETURNINT(number);
}

LOADFUNCS
ADDPROC(inverse, "joined_thread.inverse", "b", ".int", "number=.int");
ENDLOADFUNCS
