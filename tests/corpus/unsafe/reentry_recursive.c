/* Unsafe: a recursive lock keeps other threads out, but lets a nested call overwrite the operand.
 */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static rxinteger operand;

PROCEDURE(apply)
{
    pthread_mutex_lock(&lock);
    operand = GETINT(ARG1);
    CALLMETHOD(ARG0, "rxsig1|changed|.void|", 0, NULL, RETURN);
    RETURNINT(operand);
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(apply, "reentry_recursive.apply", "b", ".int", "listener=.object,value=.int");
ENDLOADFUNCS
