/* Unsafe: the pointer to the current session is not thread-local. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static rxinteger *active;

static int activate(void *session, RXPA_UNUSED uint32_t capabilities, void **previous)
{
    *previous = active;
    active = session;
    return 0;
}

static void deactivate(void *previous)
{
    active = previous;
}

RXPA_PLUGIN_SESSION_AWARE(create_number, free, activate, deactivate, session_affine)

PROCEDURE(next)
{
    RETURNINT(++*active);
}

LOADFUNCS
ADDPROC(next, "session_global.next", "b", ".int", "");
ENDLOADFUNCS
