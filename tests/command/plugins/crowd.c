/* So many procedures that they share the workers that try them. One crashes. */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>

PROCEDURE(half)
{
    RETURNINT(GETINT(ARG0) / 2);
}

PROCEDURE(crash)
{
    abort();
}

LOADFUNCS
static char names[600][16];
for (int i = 0; i < 600; i++) {
    snprintf(names[i], sizeof names[i], "crowd.p%d", i);
    ADDPROC((i == 1 ? crash : half), names[i], "b", i == 1 ? ".void" : ".int", "number=.int");
}
ENDLOADFUNCS
