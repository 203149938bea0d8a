/* Unsafe: the buffer is filled under the lock, but the host copies it after the lock is released.
 */
#include <rxpa/crexxpa.h>

#include <pthread.h>
#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char digits[24];

static const char *in_hex(rxinteger number)
{
    pthread_mutex_lock(&lock);
    snprintf(digits, sizeof digits, "%llx", (unsigned long long)number);
    pthread_mutex_unlock(&lock);
    return digits;
}

PROCEDURE(hex)
{
    RETURNSTR(in_hex(GETINT(ARG0)));
}

LOADFUNCS
ADDPROC(hex, "escaped_pointer.hex", "b", ".string", "number=.int");
ENDLOADFUNCS
