/* Safe: every use of strtok, from first token to last, is under one mutex. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

PROCEDURE(count)
{
    rxinteger words = 0;
    pthread_mutex_lock(&lock);
    for (char *word = strtok(GETSTRING(ARG0), " ,"); word; word = strtok(NULL, " ,"))
        words++;
    pthread_mutex_unlock(&lock);
    RETURNINT(words);
}

LOADFUNCS
ADDPROC(count, "locked_tokens.count", "b", ".int", "text=.string");
ENDLOADFUNCS
