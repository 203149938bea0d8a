/* Unsafe beside environment_reader: its lock does not stop that plugin's getenv during setenv. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

PROCEDURE(choose)
{
    pthread_mutex_lock(&lock);
    setenv("CORPUS_THEME", GETSTRING(ARG0), 1);
    RETURNSTR(getenv("CORPUS_THEME"));
    unsetenv("CORPUS_THEME");
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(choose, "pair_environment.choose", "b", ".string", "theme=.string");
ENDLOADFUNCS
