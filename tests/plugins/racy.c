/* An unmarked plugin whose procedures and payload hooks all share one unprotected counter. */
#include <rxpa/crexxpa.h>

static rxinteger count;

static void finalize(RXPA_UNUSED void *value)
{
    count++;
}

static const rxpa_native_payload_ops token_ops = {"token", NULL, finalize};

PROCEDURE(next)
{
    RETURNINT(++count);
}

PROCEDURE(token)
{
    SETNATIVEPAYLOAD(RETURN, &count, sizeof count, &token_ops, 0);
}

LOADFUNCS
ADDPROC(next, "racy.next", "b", ".int", "");
ADDPROC(token, "racy.token", "b", ".binary", "");
ENDLOADFUNCS
