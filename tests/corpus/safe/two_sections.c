/* Safe: a call is counted in and counted out in separate sections, and its result uses neither. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger running, finished;

PROCEDURE(length)
{
    pthread_mutex_lock(&lock);
    running++;
    pthread_mutex_unlock(&lock);
    RETURNINT((rxinteger)strlen(GETSTRING(ARG0)));
    pthread_mutex_lock(&lock);
    running--;
    finished++;
    pthread_mutex_unlock(&lock);
}

PROCEDURE(started)
{
    pthread_mutex_lock(&lock);
    RETURNINT(running + finished);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(length, "two_sections.length", "b", ".int", "text=.string");
ADDPROC(started, "two_sections.started", "b", ".int", "");
ENDLOADFUNCS
