/* Unsafe: each bit-field has its own lock, but writing either rewrites the byte that holds both. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
static struct {
    unsigned reads : 4, writes : 4;
} tally;

PROCEDURE(count_read)
{
    pthread_mutex_lock(&reading);
    RETURNINT(++tally.reads);
    pthread_mutex_unlock(&reading);
}

PROCEDURE(count_write)
{
    pthread_mutex_lock(&writing);
    RETURNINT(++tally.writes);
    pthread_mutex_unlock(&writing);
}

LOADFUNCS
ADDPROC(count_read, "bit_fields.count_read", "b", ".int", "");
ADDPROC(count_write, "bit_fields.count_write", "b", ".int", "");
ENDLOADFUNCS
