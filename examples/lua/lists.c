/* A reentrant plugin with an exposed array, an exposed scalar and a callback. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

/* Removes the words that `judge` does not accept, and adds how many to `dropped`. */
PROCEDURE(filter)
{
    for (rxinteger i = 0; i < GETNUMATTRS(ARG0);) {
        void *word = GETATTR(ARG0, i);
        if (CALLMETHOD(ARG1, "rxsig1|accepts|.boolean|word=.string", 1, &word, RETURN) != 0)
            return; /* with the callback's signal */
        if (GETINT(RETURN)) {
            i++;
        } else {
            REMOVEATTR(ARG0, i);
            SETINT(ARG2, GETINT(ARG2) + 1);
        }
    }
    RETURNINT(GETNUMATTRS(ARG0));
}

LOADFUNCS
ADDPROC(filter, "lists.filter", "b", ".int",
        "expose words=.string[],judge=.object,expose dropped=0");
ENDLOADFUNCS
