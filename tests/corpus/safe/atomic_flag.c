/* Safe: a spinlock made of an atomic_flag, whose release is a plain store on x86-64. */
#include <rxpa/crexxpa.h>

#include <sched.h>
#include <stdatomic.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static atomic_flag busy = ATOMIC_FLAG_INIT;
static rxinteger orders;

PROCEDURE(order)
{
    while (atomic_flag_test_and_set_explicit(&busy, memory_order_acquire))
        sched_yield();
    RETURNINT(++orders);
    atomic_flag_clear_explicit(&busy, memory_order_release);
}

LOADFUNCS
ADDPROC(order, "atomic_flag.order", "b", ".int", "");
ENDLOADFUNCS
