/* Safe: pthread_once fills the table before any call reads it. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_once_t once = PTHREAD_ONCE_INIT;
static unsigned squares[64];

static void fill(void)
{
    for (unsigned i = 0; i < 64; i++)
        squares[i] = i * i;
}

PROCEDURE(square)
{
    pthread_once(&once, fill);
    RETURNINT(squares[GETINT(ARG0) & 63]);
}

LOADFUNCS
ADDPROC(square, "once.square", "b", ".int", "index=.int");
ENDLOADFUNCS
