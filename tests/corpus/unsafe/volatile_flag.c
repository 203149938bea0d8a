/* Unsafe: a volatile flag serves as the lock, and two calls can both find it clear. */
#include <rxpa/crexxpa.h>

#include <sched.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static volatile int busy;
static rxinteger orders;

PROCEDURE(order)
{
    while (busy)
        sched_yield();
    busy = 1;
    RETURNINT(++orders);
    busy = 0;
}

LOADFUNCS
ADDPROC(order, "volatile_flag.order", "b", ".int", "");
ENDLOADFUNCS
