/* Unsafe: no static changes after loading, but every call writes the heap block that one points to.
 */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char *workspace;

static void allocate(void)
{
    workspace = malloc(80);
}

PROCEDURE(quote)
{
    snprintf(workspace, 80, "'%.60s'", GETSTRING(ARG0));
    RETURNSTR(workspace);
}

LOADFUNCS
allocate();
ADDPROC(quote, "kept_heap.quote", "b", ".string", "text=.string");
ENDLOADFUNCS
