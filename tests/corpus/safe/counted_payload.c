/* Safe: the procedure and the finaliser keep their count with atomic operations. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static atomic_long alive;

static void finalize(RXPA_UNUSED void *value)
{
    alive--;
}

static const rxpa_native_payload_ops token = {"token", NULL, finalize};

PROCEDURE(make)
{
    alive++;
    SETNATIVEPAYLOAD(RETURN, "t", 1, &token, 0);
}

LOADFUNCS
ADDPROC(make, "counted_payload.make", "b", ".binary", "");
ENDLOADFUNCS
