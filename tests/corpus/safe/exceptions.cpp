/* Safe: it throws and catches within the call, and the unwinder guards its own caches. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

struct Odd {
    rxinteger number;
};

static rxinteger half(rxinteger number)
{
    if (number % 2 != 0)
        throw Odd{number};
    return number / 2;
}

PROCEDURE(halve)
{
    try {
        RETURNINT(half(GETINT(ARG0)));
    } catch (const Odd &odd) {
        RETURNINT(odd.number);
    }
}

LOADFUNCS
ADDPROC(halve, "exceptions.halve", "b", ".int", "number=.int");
ENDLOADFUNCS
