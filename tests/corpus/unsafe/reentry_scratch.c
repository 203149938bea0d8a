/* Unsafe: the buffer is thread-local, but a nested call on the same thread overwrites it. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static _Thread_local char label[64];

PROCEDURE(announce)
{
    snprintf(label, sizeof label, "<%.50s>", GETSTRING(ARG1));
    CALLMETHOD(ARG0, "rxsig1|changed|.void|", 0, NULL, RETURN);
    RETURNSTR(label);
}

LOADFUNCS
ADDPROC(announce, "reentry_scratch.announce", "b", ".string", "listener=.object,name=.string");
ENDLOADFUNCS
