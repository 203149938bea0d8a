/* Claims nothing. `tune` accepts no argument that the generator can think of. */
#include <rxpa/crexxpa.h>

static volatile rxinteger calls;
static volatile rxinteger factor = 3;

PROCEDURE(negate)
{
    RETURNINT(~GETINT(ARG0));
}

PROCEDURE(count)
{
    RETURNINT(++calls);
}

PROCEDURE(scale)
{
    RETURNINT(GETINT(ARG0) % 100 * factor);
}

PROCEDURE(tune)
{
    if (GETINT(ARG0) % 1000003 * 7919 % 1000003 != 999)
        RETURNSIGNAL(SIGNAL_INVALID_ARGUMENTS, "wrong key")
    factor = 4;
}

LOADFUNCS
ADDPROC(negate, "unmarked.negate", "b", ".int", "n=.int");
ADDPROC(count, "unmarked.count", "b", ".int", "");
ADDPROC(scale, "unmarked.scale", "b", ".int", "n=.int");
ADDPROC(tune, "unmarked.tune", "b", ".void", "key=.int");
ENDLOADFUNCS
