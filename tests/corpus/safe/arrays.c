/* Safe: it changes only its caller's own values. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(reverse)
{
    rxinteger count = GETNUMATTRS(ARG0);
    for (rxinteger i = 0; i < count / 2; i++)
        SWAPATTRS(ARG0, i, count - 1 - i);
    RETURNINT(count);
}

LOADFUNCS
ADDPROC(reverse, "arrays.reverse", "b", ".int", "expose rows=.string[]");
ENDLOADFUNCS
