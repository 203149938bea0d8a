/* The work of by_hand.c, as a reentrant plugin. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(add)
{
    RETURNINT(GETINT(ARG0) + GETINT(ARG1));
    RESETSIGNAL
}

/* Laneway starts every call with a clear signal. Plugins that are written for cRexx reset it. */
PROCEDURE(add_only)
{
    RETURNINT(GETINT(ARG0) + GETINT(ARG1));
}

PROCEDURE(hypot2)
{
    double x = GETFLOAT(ARG0);
    double y = GETFLOAT(ARG1);
    RETURNFLOAT(x * x + y * y);
    RESETSIGNAL
}

PROCEDURE(echo)
{
    RETURNSTR(GETSTRING(ARG0));
    RESETSIGNAL
}

PROCEDURE(sum)
{
    rxinteger total = 0;
    for (rxinteger i = 0, count = GETNUMATTRS(ARG0); i < count; i++)
        total += GETINT(GETATTR(ARG0, i));
    RETURNINT(total);
    RESETSIGNAL
}

PROCEDURE(initials)
{
    rxinteger total = 0;
    for (rxinteger i = 0, count = GETNUMATTRS(ARG0); i < count; i++)
        total += GETSTRING(GETATTR(ARG0, i))[0];
    RETURNINT(total);
    RESETSIGNAL
}

PROCEDURE(range)
{
    rxinteger count = GETINT(ARG0);
    SETNUMATTRS(RETURN, count);
    for (rxinteger i = 0; i < count; i++)
        SETINT(GETATTR(RETURN, i), i + 1);
    RESETSIGNAL
}

PROCEDURE(apply)
{
    CALLMETHOD(ARG0, "rxsig1|of|.int|n=.int", 1, &ARG1, RETURN);
}

PROCEDURE(repeated)
{
    for (rxinteger times = GETINT(ARG1); times > 0; times--)
        CALLMETHOD(ARG0, "rxsig1|of|.int|n=.int", 1, &ARG1, RETURN);
}

LOADFUNCS
ADDPROC(add, "bench.add", "b", ".int", "a=.int,b=.int");
ADDPROC(add_only, "bench.add_only", "b", ".int", "a=.int,b=.int");
ADDPROC(hypot2, "bench.hypot2", "b", ".float", "x=.float,y=.float");
ADDPROC(echo, "bench.echo", "b", ".string", "text=.string");
ADDPROC(sum, "bench.sum", "b", ".int", "numbers=.int[]");
ADDPROC(range, "bench.range", "b", ".int[]", "count=.int");
ADDPROC(apply, "bench.apply", "b", ".int", "function=.object,n=.int");
ADDPROC(initials, "bench.initials", "b", ".int", "words=.string[]");
ADDPROC(repeated, "bench.repeated", "b", ".int", "function=.object,n=.int");
ENDLOADFUNCS
