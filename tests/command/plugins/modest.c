/* Claims nothing, though one of its procedures could. */
#include <rxpa/crexxpa.h>

PROCEDURE(half)
{
    RETURNINT(GETINT(ARG0) / 2);
}

PROCEDURE(next)
{
    static rxinteger count;
    RETURNINT(++count);
}

LOADFUNCS
ADDPROC(half, "modest.half", "b", ".int", "number=.int");
ADDPROC(next, "modest.next", "b", ".int", "");
ENDLOADFUNCS
