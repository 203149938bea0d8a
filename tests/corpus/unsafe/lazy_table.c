/* Unsafe: the first call raises the flag before it has filled the table; later calls only read. */
#include <rxpa/crexxpa.h>

#include <stdbool.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static bool ready;
static unsigned squares[64];

PROCEDURE(square)
{
    if (!ready) {
        ready = true;
        for (unsigned i = 0; i < 64; i++)
            squares[i] = i * i + 1;
    }
    RETURNINT(squares[GETINT(ARG0) & 63]);
}

LOADFUNCS
ADDPROC(square, "lazy_table.square", "b", ".int", "index=.int");
ENDLOADFUNCS
