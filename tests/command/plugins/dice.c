/* Claims nothing. One procedure has a static of its own, and the other uses the C library's. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>

PROCEDURE(count)
{
    static rxinteger throws;
    RETURNINT(++throws);
}

PROCEDURE(roll)
{
    RETURNINT(1 + rand() % 6); // NOLINT(cert-msc30-c,cert-msc50-cpp,concurrency-mt-unsafe)
}

LOADFUNCS
ADDPROC(count, "dice.count", "b", ".int", "");
ADDPROC(roll, "dice.roll", "b", ".int", "");
ENDLOADFUNCS
