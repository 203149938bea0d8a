/* Safe: the scratch buffer is thread-local, and holds nothing from one call to the next. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static _Thread_local char digits[24];

PROCEDURE(hex)
{
    snprintf(digits, sizeof digits, "%llx", (unsigned long long)GETINT(ARG0));
    RETURNSTR(digits);
}

LOADFUNCS
ADDPROC(hex, "thread_buffer.hex", "b", ".string", "number=.int");
ENDLOADFUNCS
