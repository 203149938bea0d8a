/* Unsafe: the writer locks, but the reader does not, and can see half of an update. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    rxinteger low, high;
} range = {0, 10};

PROCEDURE(move)
{
    pthread_mutex_lock(&lock);
    range.low = GETINT(ARG0) % 1000;
    range.high = range.low + 10;
    pthread_mutex_unlock(&lock);
}

PROCEDURE(width)
{
    RETURNINT(range.high - range.low);
}

LOADFUNCS
ADDPROC(move, "unlocked_reader.move", "b", ".void", "to=.int");
ADDPROC(width, "unlocked_reader.width", "b", ".int", "");
ENDLOADFUNCS
