/* Safe: all calls write to one buffered stream, which stdio locks. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static FILE *journal;

PROCEDURE(note)
{
    RETURNINT(fprintf(journal, "note: %.40s\n", GETSTRING(ARG0)));
}

LOADFUNCS
journal = fopen("journal.log", "w");
ADDPROC(note, "shared_stream.note", "b", ".int", "text=.string");
ENDLOADFUNCS
