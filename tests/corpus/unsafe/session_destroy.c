/* Unsafe: destroying any session shuts down what the other sessions are still using. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static const char *backend = "running";

static void destroy(void *session)
{
    backend = "stopped";
    free(session);
}

RXPA_PLUGIN_SESSION_AWARE(create_number, destroy, enter, leave, session_affine)

PROCEDURE(status)
{
    RETURNSTR(backend);
}

LOADFUNCS
ADDPROC(status, "session_destroy.status", "b", ".string", "");
ENDLOADFUNCS
