/* Safe: a compare-and-swap loop keeps the greatest value. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static _Atomic rxinteger greatest;

PROCEDURE(offer)
{
    rxinteger offered = GETINT(ARG0), seen = atomic_load(&greatest);
    while (seen < offered && !atomic_compare_exchange_weak(&greatest, &seen, offered))
        continue;
    RETURNINT(seen < offered ? offered : seen);
}

LOADFUNCS
ADDPROC(offer, "atomic_maximum.offer", "b", ".int", "value=.int");
ENDLOADFUNCS
