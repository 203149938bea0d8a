/* Safe: a call puts back the thread-local value that it displaced, so nesting disturbs nothing. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static _Thread_local rxinteger operand;

PROCEDURE(apply)
{
    rxinteger outer = operand;
    operand = GETINT(ARG1);
    CALLMETHOD(ARG0, "rxsig1|changed|.void|", 0, NULL, RETURN);
    RETURNINT(operand);
    operand = outer;
}

LOADFUNCS
ADDPROC(apply, "reentry_saved.apply", "b", ".int", "listener=.object,value=.int");
ENDLOADFUNCS
