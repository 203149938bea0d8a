/* Unsafe: every call passes its text through a temporary file of the same name. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(first_line)
{
    FILE *file = fopen("spool.tmp", "w+");
    if (!file)
        RETURNSIGNAL(SIGNAL_FAILURE, "cannot create the file")
    char line[64];
    fputs(GETSTRING(ARG0), file);
    rewind(file);
    RETURNSTR(fgets(line, sizeof line, file) ? line : "");
    fclose(file);
    remove("spool.tmp");
}

LOADFUNCS
ADDPROC(first_line, "fixed_file.first_line", "b", ".string", "text=.string");
ENDLOADFUNCS
