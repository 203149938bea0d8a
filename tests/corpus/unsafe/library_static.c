/* Unsafe: the plugin has no state, but the library that it calls keeps its sum in a static. */
#include "tests/corpus/libraries/checksum.h"

#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(sum)
{
    RETURNINT(checksum(GETSTRING(ARG0)));
}

LOADFUNCS
ADDPROC(sum, "library_static.sum", "b", ".int", "text=.string");
ENDLOADFUNCS
