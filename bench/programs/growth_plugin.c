/* Procedures for inputs of any size. With LANEWAY_BENCH_PROCEDURES set, as the suite that loads
 * wide plugins sets it for itself, it has that many procedures instead. */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(initial)
{
    RETURNINT(*GETSTRING(ARG0));
}

PROCEDURE(complain)
{
    RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, GETSTRING(ARG0))
}

PROCEDURE(measure)
{
    size_t length = 0;
    GETNATIVEPAYLOAD(ARG0, &length, NULL, NULL);
    RETURNINT((rxinteger)length);
}

PROCEDURE(echo)
{
    size_t length = 0;
    const void *bytes = GETNATIVEPAYLOAD(ARG0, &length, NULL, NULL);
    SETNATIVEPAYLOAD(RETURN, bytes, length, NULL, 0);
}

PROCEDURE(sum)
{
    rxinteger total = 0;
    for (rxinteger i = GETNUMATTRS(ARG0); i-- > 0;)
        total += GETINT(GETATTR(ARG0, i));
    RETURNINT(total);
}

PROCEDURE(range)
{
    rxinteger count = GETINT(ARG0);
    SETNUMATTRS(RETURN, count);
    for (rxinteger i = 0; i < count; i++)
        SETINT(GETATTR(RETURN, i), i);
}

PROCEDURE(lines)
{
    for (rxinteger i = 0, count = GETINT(ARG0); i < count; i++) {
        SETNUMATTRS(RETURN, i + 1);
        SETSTRING(GETATTR(RETURN, i), "a line of some thirty bytes...");
    }
}

PROCEDURE(rotate)
{
    REMOVEATTR(ARG0, 0);
    SETINT(INSERTATTR(ARG0, GETNUMATTRS(ARG0)), 1);
}

LOADFUNCS
const char *wanted = getenv("LANEWAY_BENCH_PROCEDURES");
for (long i = wanted ? strtol(wanted, NULL, 10) : 0; i-- > 0;) {
    char name[64];
    snprintf(name, sizeof name, "growth.procedure_%ld", i);
    ADDPROC(initial, name, "b", ".int", "text=.string,start=1");
}
if (!wanted) {
    ADDPROC(initial, "growth.initial_reentrant", "b", ".int", "text=.string");
    ADDPROC(complain, "growth.complain_reentrant", "b", ".void", "text=.string");
    ADDPROC(measure, "growth.measure_reentrant", "b", ".int", "bytes=.binary");
    ADDPROC(echo, "growth.echo_reentrant", "b", ".binary", "bytes=.binary");
    ADDPROC(sum, "growth.sum_reentrant", "b", ".int", "numbers=.int[]");
    ADDPROC(range, "growth.range_reentrant", "b", ".int[]", "count=.int");
    ADDPROC(lines, "growth.lines_reentrant", "b", ".string[]", "count=.int");
    ADDPROC(rotate, "growth.rotate_reentrant", "b", ".void", "expose numbers=.int[]");
}
ENDLOADFUNCS
