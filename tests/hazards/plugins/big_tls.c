/* Needs more static thread-local storage than any loader keeps spare. */
#include <rxpa/crexxpa.h>

_Thread_local
    __attribute__((visibility("default"), tls_model("initial-exec"))) volatile char cache[1 << 20];

PROCEDURE(touch)
{
    cache[GETINT(ARG0)]++;
}

LOADFUNCS
ADDPROC(touch, "big.touch", "b", ".void", "index=.int");
ENDLOADFUNCS
