/* An ordinary reentrant plugin. It uses libm without linking to it, as cRexx's plugins do. */
#include <rxpa/crexxpa.h>

#include <math.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(add)
{
    RETURNINT(GETINT(ARG0) + GETINT(ARG1));
}

PROCEDURE(cube_root)
{
    RETURNFLOAT(cbrt(GETFLOAT(ARG0)));
}

LOADFUNCS
ADDPROC(add, "sums.add", "b", ".int", "a=.int,b=.int");
ADDPROC(cube_root, "sums.cube_root", "b", ".float", "x=.float");
ENDLOADFUNCS
