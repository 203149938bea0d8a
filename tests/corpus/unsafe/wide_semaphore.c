/* Unsafe: the semaphore limits the callers to four, which does not keep them apart. */
#include <rxpa/crexxpa.h>

#include <semaphore.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static sem_t permits;
static rxinteger requests;

PROCEDURE(request)
{
    sem_wait(&permits);
    RETURNINT(++requests);
    sem_post(&permits);
}

LOADFUNCS
sem_init(&permits, 0, 4);
ADDPROC(request, "wide_semaphore.request", "b", ".int", "");
ENDLOADFUNCS
