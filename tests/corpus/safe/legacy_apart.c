/* Safe: the legacy procedure has a static, which the reentrant one never touches. */
#include <rxpa/crexxpa.h>

static rxinteger issued;

static uint32_t capabilities_of(const char *name)
{
    return strstr(name, ".invert") ? RXPA_PROCEDURE_CAP_PROCESS_REENTRANT : 0;
}

RXPA_PLUGIN_PROCEDURE_CAPABILITIES(capabilities_of)

PROCEDURE(next)
{
    RETURNINT(++issued);
}

PROCEDURE(invert)
{
    RETURNINT(~GETINT(ARG0));
}

LOADFUNCS
ADDPROC(next, "legacy_apart.next", "b", ".int", "");
ADDPROC(invert, "legacy_apart.invert", "b", ".int", "number=.int");
ENDLOADFUNCS
