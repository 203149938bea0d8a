/* Safe beside locked_library: they share a library, but this one gives it a context for each call.
 */
#include "tests/corpus/libraries/checksum.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(sum)
{
    checksum_context *context = checksum_open();
    if (!context)
        RETURNSIGNAL(SIGNAL_FAILURE, "out of memory")
    RETURNINT(checksum_in(context, GETSTRING(ARG0)));
    free(context);
}

LOADFUNCS
ADDPROC(sum, "pair_own_context.sum", "b", ".int", "text=.string");
ENDLOADFUNCS
