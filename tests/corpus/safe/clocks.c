/* Safe: the result differs on every call, but only because time passes. */
#include <rxpa/crexxpa.h>

#include <time.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(now)
{
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    RETURNINT(moment.tv_sec * 1000000000 + moment.tv_nsec);
}

LOADFUNCS
ADDPROC(now, "clocks.now", "b", ".int", "");
ENDLOADFUNCS
