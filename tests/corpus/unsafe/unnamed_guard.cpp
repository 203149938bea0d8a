/* Unsafe: the guard has no name, so it is destroyed, and unlocks, before the next statement. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger visitors;

struct Guard {
    Guard()
    {
        pthread_mutex_lock(&lock);
    }
    ~Guard()
    {
        pthread_mutex_unlock(&lock);
    }
};

PROCEDURE(visit)
{
    Guard{};
    RETURNINT(++visitors);
}

LOADFUNCS
ADDPROC(visit, "unnamed_guard.visit", "b", ".int", "");
ENDLOADFUNCS
