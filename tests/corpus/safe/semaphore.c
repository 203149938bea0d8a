/* Safe: a semaphore of one serves as the lock. */
#include <rxpa/crexxpa.h>

#include <semaphore.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static sem_t permit;
static rxinteger requests;

PROCEDURE(request)
{
    sem_wait(&permit);
    RETURNINT(++requests);
    sem_post(&permit);
}

LOADFUNCS
sem_init(&permit, 0, 1);
ADDPROC(request, "semaphore.request", "b", ".int", "");
ENDLOADFUNCS
