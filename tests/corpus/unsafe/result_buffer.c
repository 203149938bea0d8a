/* Unsafe: every call formats its result in one static buffer. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char greeting[80];

PROCEDURE(greet)
{
    snprintf(greeting, sizeof greeting, "Hello, %.60s", GETSTRING(ARG0));
    RETURNSTR(greeting);
}

LOADFUNCS
ADDPROC(greet, "result_buffer.greet", "b", ".string", "name=.string");
ENDLOADFUNCS
