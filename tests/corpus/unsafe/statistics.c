/* Unsafe: a count of calls, which never shows in this procedure's result, loses updates. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static rxinteger calls;

PROCEDURE(length)
{
    calls++;
    RETURNINT((rxinteger)strlen(GETSTRING(ARG0)));
}

PROCEDURE(count)
{
    RETURNINT(calls);
}

LOADFUNCS
ADDPROC(length, "statistics.length", "b", ".int", "text=.string");
ADDPROC(count, "statistics.count", "b", ".int", "");
ENDLOADFUNCS
