/* Unsafe: lgamma reports the sign through a global in libm. */
#include <rxpa/crexxpa.h>

#include <math.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(signed_log)
{
    double magnitude = lgamma(GETFLOAT(ARG0));
    RETURNFLOAT(signgam * magnitude);
}

LOADFUNCS
ADDPROC(signed_log, "gamma_sign.signed_log", "b", ".float", "x=.float");
ENDLOADFUNCS
