/* Unsafe: an atomic load and an atomic store do not make an atomic increment. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static atomic_long serial;

PROCEDURE(next)
{
    long number = atomic_load(&serial) + 1;
    atomic_store(&serial, number);
    RETURNINT(number);
}

LOADFUNCS
ADDPROC(next, "atomic_steps.next", "b", ".int", "");
ENDLOADFUNCS
