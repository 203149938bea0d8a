/* Unsafe: libc locks srand and rand, but another call can reseed between them. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(roll)
{
    srand((unsigned)GETINT(ARG0));
    RETURNINT(rand());
}

LOADFUNCS
ADDPROC(roll, "seeded_random.roll", "b", ".int", "seed=.int");
ENDLOADFUNCS
