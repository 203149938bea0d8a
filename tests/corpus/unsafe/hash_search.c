/* Unsafe: the process has one hsearch table, which each call creates and destroys. */
#include <rxpa/crexxpa.h>

#include <search.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(same)
{
    hcreate(8);
    hsearch((ENTRY){GETSTRING(ARG0), NULL}, ENTER);
    RETURNINT(hsearch((ENTRY){GETSTRING(ARG1), NULL}, FIND) != NULL);
    hdestroy();
}

LOADFUNCS
ADDPROC(same, "hash_search.same", "b", ".boolean", "first=.string,second=.string");
ENDLOADFUNCS
