/* Safe: the buffer is used outside the mutex, but only by the call that a condition variable
 * admitted. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;
static bool taken;
static char page[32];

PROCEDURE(print)
{
    pthread_mutex_lock(&lock);
    while (taken)
        pthread_cond_wait(&released, &lock);
    taken = true;
    pthread_mutex_unlock(&lock);

    snprintf(page, sizeof page, "%lld", (long long)GETINT(ARG0));
    RETURNSTR(page);

    pthread_mutex_lock(&lock);
    taken = false;
    pthread_cond_signal(&released);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(print, "condition.print", "b", ".string", "number=.int");
ENDLOADFUNCS
