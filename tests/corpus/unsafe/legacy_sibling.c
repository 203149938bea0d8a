/* Unsafe: the reentrant procedure only reads, but it runs beside a legacy one that writes. */
#include <rxpa/crexxpa.h>

static double scale = 1;

static uint32_t capabilities_of(const char *name)
{
    return strstr(name, ".apply") ? RXPA_PROCEDURE_CAP_PROCESS_REENTRANT : 0;
}

RXPA_PLUGIN_PROCEDURE_CAPABILITIES(capabilities_of)

PROCEDURE(configure)
{
    scale = GETFLOAT(ARG0);
}

PROCEDURE(apply)
{
    double scaled = GETFLOAT(ARG0) * scale;
    RETURNFLOAT(scaled + GETFLOAT(ARG1) * scale);
}

LOADFUNCS
ADDPROC(configure, "legacy_sibling.configure", "b", ".void", "scale=.float");
ADDPROC(apply, "legacy_sibling.apply", "b", ".float", "a=.float,b=.float");
ENDLOADFUNCS
