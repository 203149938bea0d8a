/* Unsafe: each call reallocates a kept buffer, and so can free it under another. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char *buffer;

PROCEDURE(twice)
{
    const char *text = GETSTRING(ARG0);
    char *grown = realloc(buffer, 2 * strlen(text) + 1);
    if (!grown)
        RETURNSIGNAL(SIGNAL_FAILURE, "out of memory")
    buffer = grown;
    stpcpy(stpcpy(buffer, text), text);
    RETURNSTR(buffer);
}

LOADFUNCS
ADDPROC(twice, "growing_buffer.twice", "b", ".string", "text=.string");
ENDLOADFUNCS
