/* Unsafe: destroy frees the session but not the text that it owns. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static void *create(void)
{
    return calloc(1, sizeof(char *));
}

RXPA_PLUGIN_SESSION_AWARE(create, free, enter, leave, session_affine)

PROCEDURE(remember)
{
    char **note = current;
    RETURNSTR(*note ? *note : "");
    free(*note);
    *note = strdup(GETSTRING(ARG0));
}

LOADFUNCS
ADDPROC(remember, "session_litter.remember", "b", ".string", "note=.string");
ENDLOADFUNCS
