/* Safe: each thread finds its own heap buffer through a pthread key. */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_key_t key;

PROCEDURE(octal)
{
    char *digits = pthread_getspecific(key);
    if (!digits && pthread_setspecific(key, digits = malloc(32)) != 0)
        RETURNSIGNAL(SIGNAL_FAILURE, "out of memory")
    snprintf(digits, 32, "%llo", (unsigned long long)GETINT(ARG0));
    RETURNSTR(digits);
}

LOADFUNCS
pthread_key_create(&key, free);
ADDPROC(octal, "thread_key.octal", "b", ".string", "number=.int");
ENDLOADFUNCS
