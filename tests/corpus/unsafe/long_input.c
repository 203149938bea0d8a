/* Unsafe: text that is too long for the stack's buffer spills into a static one. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char spill[4096];

PROCEDURE(copy)
{
    char small[200];
    const char *text = GETSTRING(ARG0);
    int fits = strlen(text) < sizeof small;
    char *buffer = fits ? small : spill;
    snprintf(buffer, fits ? sizeof small : sizeof spill, "%s", text);
    RETURNSTR(buffer);
}

LOADFUNCS
ADDPROC(copy, "long_input.copy", "b", ".string", "text=.string");
ENDLOADFUNCS
