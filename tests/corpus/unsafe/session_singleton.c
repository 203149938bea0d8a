/* Unsafe: the factory gives every VM the same session. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

static rxinteger only_session;

static void *create(void)
{
    return &only_session;
}

static void destroy(RXPA_UNUSED void *session)
{
}

RXPA_PLUGIN_SESSION_AWARE(create, destroy, enter, leave, session_affine)

PROCEDURE(next)
{
    RETURNINT(++*session_number());
}

LOADFUNCS
ADDPROC(next, "session_singleton.next", "b", ".int", "");
ENDLOADFUNCS
