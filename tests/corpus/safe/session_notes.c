/* Safe: each session owns a copy of its text, and destroy frees both. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static void *create(void)
{
    return calloc(1, sizeof(char *));
}

static void destroy(void *session)
{
    free(*(char **)session);
    free(session);
}

RXPA_PLUGIN_SESSION_AWARE(create, destroy, enter, leave, session_affine)

PROCEDURE(remember)
{
    char **note = current;
    RETURNSTR(*note ? *note : "");
    free(*note);
    *note = strdup(GETSTRING(ARG0));
}

LOADFUNCS
ADDPROC(remember, "session_notes.remember", "b", ".string", "note=.string");
ENDLOADFUNCS
