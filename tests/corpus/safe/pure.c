/* Safe: the result depends on the arguments alone. */
#include <rxpa/crexxpa.h>

#include <math.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(distance)
{
    RETURNFLOAT(hypot(GETFLOAT(ARG0), GETFLOAT(ARG1)));
}

LOADFUNCS
ADDPROC(distance, "pure.distance", "b", ".float", "x=.float,y=.float");
ENDLOADFUNCS
