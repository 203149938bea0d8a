/* Unsafe: localtime returns a pointer to one struct in libc. */
#include <rxpa/crexxpa.h>

#include <time.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(day)
{
    time_t when = (GETINT(ARG0) & 0xffff) * 86400;
    const struct tm *parts = localtime(&when);
    RETURNINT(parts ? parts->tm_yday : -1);
}

LOADFUNCS
ADDPROC(day, "calendar.day", "b", ".int", "days=.int");
ENDLOADFUNCS
