/* Safe: each call has a temporary file with a name of its own. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>
#include <unistd.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(size)
{
    char name[] = "spoolXXXXXX";
    int file = mkstemp(name);
    if (file < 0)
        RETURNSIGNAL(SIGNAL_FAILURE, "cannot create the file")
    const char *text = GETSTRING(ARG0);
    RETURNINT(write(file, text, strlen(text)));
    close(file);
    unlink(name);
}

LOADFUNCS
ADDPROC(size, "unique_file.size", "b", ".int", "text=.string");
ENDLOADFUNCS
