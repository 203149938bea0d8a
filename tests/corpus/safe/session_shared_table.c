/* Safe: the first factory builds a table and the last destroy frees it, and those run one at a
 * time. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static unsigned sessions;
static rxinteger *doubles;

static void *create(void)
{
    if (sessions == 0) {
        doubles = malloc(8 * sizeof *doubles);
        if (!doubles)
            return NULL;
        for (rxinteger i = 0; i < 8; i++)
            doubles[i] = 2 * i;
    }
    sessions++;
    return create_number();
}

static void destroy(void *session)
{
    if (--sessions == 0)
        free(doubles);
    free(session);
}

RXPA_PLUGIN_SESSION_AWARE(create, destroy, enter, leave, session_affine)

PROCEDURE(add_twice)
{
    RETURNINT(*session_number() += doubles[GETINT(ARG0) & 7]);
}

LOADFUNCS
ADDPROC(add_twice, "session_shared_table.add_twice", "b", ".int", "number=.int");
ENDLOADFUNCS
