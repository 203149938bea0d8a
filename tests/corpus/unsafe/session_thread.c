/* Unsafe: the count is the thread's and not the session's, so it stays behind when the VM moves. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static _Thread_local rxinteger lines;

RXPA_PLUGIN_SESSION_AWARE(create_number, free, enter, leave, session_affine)

PROCEDURE(next)
{
    RETURNINT(++lines);
}

LOADFUNCS
ADDPROC(next, "session_thread.next", "b", ".int", "");
ENDLOADFUNCS
