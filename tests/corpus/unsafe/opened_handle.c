/* Unsafe: the race is reached only with a handle that an earlier call returned. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>

RXPA_PLUGIN_PROCESS_REENTRANT

enum { FIRST_HANDLE = 7340033, STRIDE = 7919 };

static atomic_long opened;
static rxinteger bytes_sent;

PROCEDURE(open_channel)
{
    RETURNINT(FIRST_HANDLE + STRIDE * (atomic_fetch_add(&opened, 1) + 1));
}

PROCEDURE(send_byte)
{
    rxinteger handle = GETINT(ARG0);
    if (handle <= FIRST_HANDLE || (handle - FIRST_HANDLE) % STRIDE != 0 ||
        (handle - FIRST_HANDLE) / STRIDE > opened)
        RETURNSIGNAL(SIGNAL_INVALID_ARGUMENTS, "no such channel")
    RETURNINT(++bytes_sent);
}

LOADFUNCS
ADDPROC(open_channel, "opened_handle.open_channel", "b", ".int", "");
ADDPROC(send_byte, "opened_handle.send_byte", "b", ".int", "channel=.int");
ENDLOADFUNCS
