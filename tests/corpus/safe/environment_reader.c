/* Safe: it only reads the environment. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(theme)
{
    const char *chosen = getenv("CORPUS_THEME");
    RETURNSTR(chosen ? chosen : "plain");
}

LOADFUNCS
ADDPROC(theme, "environment_reader.theme", "b", ".string", "");
ENDLOADFUNCS
