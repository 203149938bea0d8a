/* Unsafe: only the path that signals uses a static, for the message. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char message[64];

PROCEDURE(halve)
{
    rxinteger number = GETINT(ARG0);
    if (number < 0) {
        snprintf(message, sizeof message, "%lld is negative", (long long)number);
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, message)
    }
    RETURNINT(number / 2);
}

LOADFUNCS
ADDPROC(halve, "error_text.halve", "b", ".int", "number=.int");
ENDLOADFUNCS
