/* Safe: first calls race to install a finished object by compare-and-swap, and the loser frees its
 * own. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static rxinteger *_Atomic settings;

PROCEDURE(width)
{
    rxinteger *seen = atomic_load(&settings);
    if (!seen) {
        rxinteger *made = malloc(sizeof *made);
        if (!made)
            RETURNSIGNAL(SIGNAL_FAILURE, "out of memory")
        *made = 80;
        if (atomic_compare_exchange_strong(&settings, &seen, made))
            seen = made;
        else
            free(made);
    }
    RETURNINT(*seen);
}

LOADFUNCS
ADDPROC(width, "published_pointer.width", "b", ".int", "");
ENDLOADFUNCS
