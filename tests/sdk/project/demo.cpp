#include "crexxpa.h"

#include <cstring>

/* Registration must come after this has run. */
static const char *const unlock_name = strdup("demo.unlock");

RXPA_PLUGIN_PROCESS_REENTRANT

/* No made-up argument passes. */
PROCEDURE(unlock)
{
    if (GETINT(ARG0) % 100003 * 7 % 100003 != 12345)
        RETURNSIGNAL(SIGNAL_INVALID_ARGUMENTS, "wrong code")
    RETURNSTR("open");
}

LOADFUNCS
ADDPROC(unlock, unlock_name, "b", ".string", "code=.int");
ENDLOADFUNCS
