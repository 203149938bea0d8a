/* A reentrant plugin: it keeps nothing between calls, and says so, so threads call it at once. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(gcd)
{
    rxinteger a = GETINT(ARG0);
    rxinteger b = GETINT(ARG1);
    if (a < 0 || b < 0)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "both numbers must be 0 or more")
    while (b != 0) {
        rxinteger remainder = a % b;
        a = b;
        b = remainder;
    }
    RETURNINT(a);
}

PROCEDURE(mean)
{
    rxinteger count = GETNUMATTRS(ARG0);
    if (count == 0)
        RETURNSIGNAL(SIGNAL_DIVISION_BY_ZERO, "there are no samples")
    double sum = 0;
    for (rxinteger i = 0; i < count; i++)
        sum += GETFLOAT(GETATTR(ARG0, i));
    RETURNFLOAT(sum / (double)count);
}

LOADFUNCS
ADDPROC(gcd, "numbers.gcd", "b", ".int", "a=.int,b=.int");
ADDPROC(mean, "numbers.mean", "b", ".float", "samples=.float[]");
ENDLOADFUNCS
