/* Safe: the static buffer is filled and copied out under one mutex. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char greeting[80];

PROCEDURE(greet)
{
    pthread_mutex_lock(&lock);
    snprintf(greeting, sizeof greeting, "Hello, %.60s", GETSTRING(ARG0));
    RETURNSTR(greeting);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(greet, "mutex.greet", "b", ".string", "name=.string");
ENDLOADFUNCS
