/* Unsafe: two first calls each construct the singleton, and one overwrites the other's pointer. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

struct Units {
    double inch = 2.54;
};

static Units *instance;

static const Units &units()
{
    if (!instance)
        instance = new Units;
    return *instance;
}

PROCEDURE(centimetres)
{
    RETURNFLOAT(GETFLOAT(ARG0) * units().inch);
}

LOADFUNCS
ADDPROC(centimetres, "lazy_singleton.centimetres", "b", ".float", "inches=.float");
ENDLOADFUNCS
