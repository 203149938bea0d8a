/* Safe: the table is in writable memory, but only a constructor writes it. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static unsigned table[256];

__attribute__((constructor)) static void fill(void)
{
    for (unsigned i = 0; i < 256; i++)
        table[i] = i * 2654435761U;
}

PROCEDURE(hash)
{
    unsigned sum = 0;
    for (const char *at = GETSTRING(ARG0); *at; at++)
        sum = sum >> 8 ^ table[(sum ^ (unsigned char)*at) & 255];
    RETURNINT(sum);
}

LOADFUNCS
ADDPROC(hash, "writable_table.hash", "b", ".int", "text=.string");
ENDLOADFUNCS
