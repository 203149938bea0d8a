/* Unsafe: leaving clears the current session instead of restoring it, which breaks an outer call.
 */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static void clear(RXPA_UNUSED void *previous)
{
    current = NULL;
}

RXPA_PLUGIN_SESSION_AWARE(create_number, free, enter, clear, session_affine)

PROCEDURE(notify)
{
    CALLMETHOD(ARG0, "rxsig1|changed|.void|", 0, NULL, RETURN);
    RETURNINT(current ? ++*session_number() : -1);
}

LOADFUNCS
ADDPROC(notify, "session_cookie.notify", "b", ".int", "listener=.object");
ENDLOADFUNCS
