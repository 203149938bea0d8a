/* Safe: two tickets from an atomic counter are unique, though they may match no serial order. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static atomic_long issued;

PROCEDURE(two)
{
    SETNUMATTRS(RETURN, 2);
    for (int i = 0; i < 2; i++)
        SETINT(GETATTR(RETURN, i), atomic_fetch_add_explicit(&issued, 1, memory_order_relaxed));
}

LOADFUNCS
ADDPROC(two, "atomic_tickets.two", "b", ".int[]", "");
ENDLOADFUNCS
