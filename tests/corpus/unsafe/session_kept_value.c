/* Unsafe: the session keeps an argument's handle, which was only borrowed for that call. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static void *create(void)
{
    return calloc(1, sizeof(rxpa_attribute_value));
}

RXPA_PLUGIN_SESSION_AWARE(create, free, enter, leave, session_affine)

PROCEDURE(keep)
{
    *(rxpa_attribute_value *)current = ARG0;
}

PROCEDURE(recall)
{
    RETURNINT(GETINT(*(rxpa_attribute_value *)current));
}

LOADFUNCS
ADDPROC(keep, "session_kept_value.keep", "b", ".void", "value=.int");
ADDPROC(recall, "session_kept_value.recall", "b", ".int", "");
ENDLOADFUNCS
