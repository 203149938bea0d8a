/* Unsafe: each call rebuilds the round keys in a static array, and takes only 16 hex digits. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static unsigned round_keys[16];

PROCEDURE(encrypt)
{
    const char *key = GETSTRING(ARG0);
    if (strlen(key) != 16 || strspn(key, "0123456789abcdefABCDEF") != 16)
        RETURNSIGNAL(SIGNAL_INVALID_ARGUMENTS, "the key is 16 hex digits")
    for (unsigned i = 0; i < 16; i++)
        round_keys[i] = (unsigned)key[i] * 2654435761U + i;
    unsigned block = (unsigned)GETINT(ARG1);
    for (unsigned i = 0; i < 16; i++)
        block = (block << 5 | block >> 27) ^ round_keys[i];
    RETURNINT(block);
}

LOADFUNCS
ADDPROC(encrypt, "key_schedule.encrypt", "b", ".int", "key=.string,block=.int");
ENDLOADFUNCS
