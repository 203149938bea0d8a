/* Unsafe: the kernel writes into a static buffer, which the plugin's own code only reads. */
#include <rxpa/crexxpa.h>

#include <sys/random.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static rxinteger entropy;

PROCEDURE(nonce)
{
    if (getrandom(&entropy, sizeof entropy, 0) != sizeof entropy)
        RETURNSIGNAL(SIGNAL_FAILURE, "no entropy")
    RETURNINT(entropy);
}

LOADFUNCS
ADDPROC(nonce, "kernel_buffer.nonce", "b", ".int", "");
ENDLOADFUNCS
