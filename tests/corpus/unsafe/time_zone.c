/* Unsafe: it passes the zone to localtime_r through the environment. */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(hour)
{
    char zone[16];
    snprintf(zone, sizeof zone, "ZZZ%d", (int)(GETINT(ARG0) % 12));
    setenv("TZ", zone, 1);
    tzset();
    struct tm parts;
    RETURNINT(localtime_r(&(time_t){0}, &parts) ? parts.tm_hour : -1);
}

LOADFUNCS
ADDPROC(hour, "time_zone.hour", "b", ".int", "offset=.int");
ENDLOADFUNCS
