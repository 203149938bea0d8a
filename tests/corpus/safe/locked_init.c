/* Safe: the table is filled under a lock that every call takes first, and is then only read. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdbool.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool ready;
static rxinteger cubes[16];

PROCEDURE(cube)
{
    pthread_mutex_lock(&lock);
    for (rxinteger i = 0; !ready && i < 16; i++)
        cubes[i] = i * i * i;
    ready = true;
    pthread_mutex_unlock(&lock);
    RETURNINT(cubes[GETINT(ARG0) & 15]);
}

LOADFUNCS
ADDPROC(cube, "locked_init.cube", "b", ".int", "index=.int");
ENDLOADFUNCS
