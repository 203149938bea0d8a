/* Unsafe: the getter and the setter each lock, but an update made of the two can be lost. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger balance;

static rxinteger get(void)
{
    pthread_mutex_lock(&lock);
    rxinteger amount = balance;
    pthread_mutex_unlock(&lock);
    return amount;
}

static void set(rxinteger amount)
{
    pthread_mutex_lock(&lock);
    balance = amount;
    pthread_mutex_unlock(&lock);
}

PROCEDURE(deposit)
{
    rxinteger amount = get() + 1;
    set(amount);
    RETURNINT(amount);
}

LOADFUNCS
ADDPROC(deposit, "split_update.deposit", "b", ".int", "");
ENDLOADFUNCS
