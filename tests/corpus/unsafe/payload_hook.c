/* Unsafe: the procedure locks the count, but the finaliser relies on the lane, which it does not
 * hold. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rxinteger alive;

static void finalize(RXPA_UNUSED void *value)
{
    alive--;
}

static const rxpa_native_payload_ops token = {"token", NULL, finalize};

PROCEDURE(make)
{
    pthread_mutex_lock(&lock);
    alive++;
    pthread_mutex_unlock(&lock);
    SETNATIVEPAYLOAD(RETURN, "t", 1, &token, 0);
}

LOADFUNCS
ADDPROC(make, "payload_hook.make", "b", ".binary", "");
ENDLOADFUNCS
