/* A plugin whose claim is false, for `laneway check` to catch: it says that it is reentrant, but
 * every thread formats its amount in the same buffer. */
#include <rxpa/crexxpa.h>

#include <inttypes.h>
#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char amount[32];

/* 1250 gives "12.50". */
PROCEDURE(format)
{
    rxinteger cents = GETINT(ARG0);
    if (cents < 0)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "the amount must be 0 or more")
    snprintf(amount, sizeof amount, "%" PRId64 ".%02" PRId64, cents / 100, cents % 100);
    RETURNSTR(amount);
}

PROCEDURE(round_down)
{
    RETURNINT(GETINT(ARG0) / 100 * 100);
}

LOADFUNCS
ADDPROC(format, "money.format", "b", ".string", "cents=.int");
ADDPROC(round_down, "money.round_down", "b", ".int", "cents=.int");
ENDLOADFUNCS
