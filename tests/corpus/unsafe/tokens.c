/* Unsafe: strtok keeps its position in libc. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(count)
{
    rxinteger words = 0;
    for (char *word = strtok(GETSTRING(ARG0), " ,"); word; word = strtok(NULL, " ,"))
        words++;
    RETURNINT(words);
}

LOADFUNCS
ADDPROC(count, "tokens.count", "b", ".int", "text=.string");
ENDLOADFUNCS
