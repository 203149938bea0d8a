/* Safe: the outer hold of a recursive mutex outlasts the inner one. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static rxinteger steps;

static void step(void)
{
    pthread_mutex_lock(&lock);
    steps++;
    pthread_mutex_unlock(&lock);
}

PROCEDURE(stride)
{
    pthread_mutex_lock(&lock);
    step();
    RETURNINT(++steps);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(stride, "recursive_mutex.stride", "b", ".int", "");
ENDLOADFUNCS
