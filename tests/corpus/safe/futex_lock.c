/* Safe: a lock of its own making, from an atomic exchange and the futex system call. */
#include <rxpa/crexxpa.h>

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static atomic_int held;
static rxinteger entries;

PROCEDURE(pass)
{
    while (atomic_exchange(&held, 1))
        syscall(SYS_futex, &held, FUTEX_WAIT_PRIVATE, 1, NULL);
    RETURNINT(++entries);
    atomic_store(&held, 0);
    syscall(SYS_futex, &held, FUTEX_WAKE_PRIVATE, 1);
}

LOADFUNCS
ADDPROC(pass, "futex_lock.pass", "b", ".int", "");
ENDLOADFUNCS
