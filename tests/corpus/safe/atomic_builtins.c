/* Safe: a plain variable that is only ever reached through the compiler's atomic built-ins. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static rxinteger level;

PROCEDURE(set)
{
    __atomic_store_n(&level, GETINT(ARG0), __ATOMIC_RELEASE);
}

PROCEDURE(get)
{
    RETURNINT(__atomic_load_n(&level, __ATOMIC_ACQUIRE));
}

LOADFUNCS
ADDPROC(set, "atomic_builtins.set", "b", ".void", "level=.int");
ADDPROC(get, "atomic_builtins.get", "b", ".int", "");
ENDLOADFUNCS
