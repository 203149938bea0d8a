/* Unsafe: it checks under the lock, lets go, and then acts under the lock on what it saw. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdbool.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger seats = 1;

PROCEDURE(book)
{
    pthread_mutex_lock(&lock);
    bool available = seats > 0;
    pthread_mutex_unlock(&lock);
    if (available) {
        pthread_mutex_lock(&lock);
        seats--;
        pthread_mutex_unlock(&lock);
    }
    RETURNINT(available);
}

LOADFUNCS
ADDPROC(book, "last_seat.book", "b", ".boolean", "");
ENDLOADFUNCS
