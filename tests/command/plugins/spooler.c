/* Cannot load without a temporary file. */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void try_spool(void)
{
    FILE *spool = tmpfile();
    if (!spool || fputc('x', spool) == EOF || fseek(spool, 0, SEEK_SET) != 0 || fgetc(spool) != 'x')
        abort();
    fclose(spool);
}

PROCEDURE(half)
{
    RETURNINT(GETINT(ARG0) / 2);
}

LOADFUNCS
ADDPROC(half, "spooler.half", "b", ".int", "number=.int");
ENDLOADFUNCS
