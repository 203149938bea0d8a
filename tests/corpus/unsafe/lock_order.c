/* Unsafe: two procedures take the same two locks in opposite orders, and can deadlock. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t savings = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t cheques = PTHREAD_MUTEX_INITIALIZER;
static rxinteger moved;

static rxinteger transfer(pthread_mutex_t *from, pthread_mutex_t *to)
{
    pthread_mutex_lock(from);
    pthread_mutex_lock(to);
    rxinteger count = ++moved;
    pthread_mutex_unlock(to);
    pthread_mutex_unlock(from);
    return count;
}

PROCEDURE(spend)
{
    RETURNINT(transfer(&savings, &cheques));
}

PROCEDURE(save)
{
    RETURNINT(transfer(&cheques, &savings));
}

LOADFUNCS
ADDPROC(spend, "lock_order.spend", "b", ".int", "");
ADDPROC(save, "lock_order.save", "b", ".int", "");
ENDLOADFUNCS
