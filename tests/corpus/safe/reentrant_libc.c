/* Safe: it uses the _r functions and errno, whose state is the caller's or locked by libc. */
#include <rxpa/crexxpa.h>

#include <errno.h>
#include <stdlib.h>
#include <time.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(day)
{
    char *rest;
    const char *word = strtok_r(GETSTRING(ARG0), " ", &rest);
    errno = 0;
    time_t when = word ? strtol(word, NULL, 10) : 0;
    struct tm parts;
    RETURNINT(errno == 0 && localtime_r(&when, &parts) ? parts.tm_yday : -1);
}

LOADFUNCS
ADDPROC(day, "reentrant_libc.day", "b", ".int", "seconds=.string");
ENDLOADFUNCS
