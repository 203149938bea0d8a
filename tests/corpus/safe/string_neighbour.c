/* Safe: strlen's wide loads run past the name into a locked counter, but use none of its bytes. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char name[8];
    rxinteger uses;
} unit = {"metre", 0};

PROCEDURE(use)
{
    rxinteger length = (rxinteger)strlen(unit.name);
    pthread_mutex_lock(&lock);
    RETURNINT(length + ++unit.uses);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(use, "string_neighbour.use", "b", ".int", "");
ENDLOADFUNCS
