/* Safe: a buffer passes between threads through a locked list, and has one owner at a time. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

typedef struct buffer {
    struct buffer *next;
    char text[64];
} buffer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static buffer *spare;

static buffer *take(void)
{
    pthread_mutex_lock(&lock);
    buffer *taken = spare;
    if (taken)
        spare = taken->next;
    pthread_mutex_unlock(&lock);
    return taken ? taken : malloc(sizeof *taken);
}

PROCEDURE(quote)
{
    buffer *held = take();
    if (!held)
        RETURNSIGNAL(SIGNAL_FAILURE, "out of memory")
    snprintf(held->text, sizeof held->text, "'%.50s'", GETSTRING(ARG0));
    RETURNSTR(held->text);
    pthread_mutex_lock(&lock);
    held->next = spare;
    spare = held;
    pthread_mutex_unlock(&lock);
}

LOADFUNCS
ADDPROC(quote, "buffer_pool.quote", "b", ".string", "text=.string");
ENDLOADFUNCS
