/* Safe: a POSIX spinlock guards the total. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_spinlock_t lock;
static rxinteger total;

PROCEDURE(add)
{
    rxinteger amount = GETINT(ARG0) % 100;
    pthread_spin_lock(&lock);
    rxinteger sum = total += amount;
    pthread_spin_unlock(&lock);
    RETURNINT(sum);
}

LOADFUNCS
pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
ADDPROC(add, "spinlock.add", "b", ".int", "amount=.int");
ENDLOADFUNCS
