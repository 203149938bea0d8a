/* A plugin that creates the file $MARK as it loads, and has a name that a shell would expand. */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>

PROCEDURE(nothing)
{
}

LOADFUNCS
const char *path = getenv("MARK");
FILE *mark = path ? fopen(path, "w") : NULL;
if (mark)
    fclose(mark);
ADDPROC(nothing, "meddler.plain", "b", ".void", "");
ADDPROC(nothing, "meddler.$(>ran)", "b", ".void", "");
ENDLOADFUNCS
