/* Unsafe: the library's interface is reentrant, but every call hands it the same context. */
#include "tests/corpus/libraries/checksum.h"

#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static checksum_context *context;

PROCEDURE(sum)
{
    RETURNINT(checksum_in(context, GETSTRING(ARG0)));
}

LOADFUNCS
context = checksum_open();
ADDPROC(sum, "library_handle.sum", "b", ".int", "text=.string");
ENDLOADFUNCS
