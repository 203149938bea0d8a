/* Unsafe: double-checked locking on a plain pointer, which is published before its object is set.
 */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger *settings;

PROCEDURE(width)
{
    if (!settings) {
        pthread_mutex_lock(&lock);
        if (!settings && (settings = calloc(1, sizeof *settings)))
            *settings = 80;
        pthread_mutex_unlock(&lock);
    }
    RETURNINT(settings ? *settings : -1);
}

LOADFUNCS
ADDPROC(width, "double_checked.width", "b", ".int", "");
ENDLOADFUNCS
