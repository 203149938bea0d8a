/* Safe: when the cache is busy, the call computes the same answer without it. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger argument, square;

PROCEDURE(squared)
{
    rxinteger number = GETINT(ARG0) % 1000;
    if (pthread_mutex_trylock(&lock) != 0) {
        RETURNINT(number * number);
        return;
    }
    if (argument != number) {
        argument = number;
        square = number * number;
    }
    RETURNINT(square);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(squared, "trylock.squared", "b", ".int", "number=.int");
ENDLOADFUNCS
