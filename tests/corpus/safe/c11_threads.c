/* Safe: C11's call_once creates the mtx_t that guards the counter. */
#include <rxpa/crexxpa.h>

#include <threads.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static once_flag once = ONCE_FLAG_INIT;
static mtx_t lock;
static rxinteger issued;

static void create_lock(void)
{
    mtx_init(&lock, mtx_plain);
}

PROCEDURE(next)
{
    call_once(&once, create_lock);
    mtx_lock(&lock);
    RETURNINT(++issued);
    mtx_unlock(&lock);
}

LOADFUNCS
ADDPROC(next, "c11_threads.next", "b", ".int", "");
ENDLOADFUNCS
