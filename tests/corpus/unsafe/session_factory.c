/* Unsafe: each new session rebuilds a shared table, while other VMs' calls are reading it. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static rxinteger powers[8];

static void *create(void)
{
    memset(powers, 0, sizeof powers);
    powers[0] = 1;
    for (int i = 1; i < 8; i++)
        powers[i] = powers[i - 1] * 10;
    return create_number();
}

RXPA_PLUGIN_SESSION_AWARE(create, free, enter, leave, session_affine)

PROCEDURE(power)
{
    RETURNINT(powers[GETINT(ARG0) & 7]);
}

LOADFUNCS
ADDPROC(power, "session_factory.power", "b", ".int", "exponent=.int");
ENDLOADFUNCS
