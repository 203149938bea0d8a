/* One source for every form of a provider: a file to load, and an archive to link. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(hello)
{
    char text[256];
    if ((size_t)snprintf(text, sizeof text, "Hello, %s!", GETSTRING(ARG0)) >= sizeof text)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "the name is too long")
    RETURNSTR(text);
}

LOADFUNCS
ADDPROC(hello, "greeting.hello", "b", ".string", "name=.string");
ENDLOADFUNCS
