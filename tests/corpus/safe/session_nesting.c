/* Safe: leaving restores the outer session, so a call finds its own again after a callback. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_SESSION_AWARE(create_number, free, enter, leave, session_affine)

PROCEDURE(notify)
{
    CALLMETHOD(ARG0, "rxsig1|changed|.void|", 0, NULL, RETURN);
    RETURNINT(++*session_number());
}

LOADFUNCS
ADDPROC(notify, "session_nesting.notify", "b", ".int", "listener=.object");
ENDLOADFUNCS
