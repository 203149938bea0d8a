/* Safe: heap memory lives for one call, though the allocator may give its address to the next. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(primes)
{
    size_t limit = 2000 + (size_t)(GETINT(ARG0) & 255);
    char *composite = calloc(limit, 1);
    if (!composite)
        RETURNSIGNAL(SIGNAL_FAILURE, "out of memory")
    rxinteger count = 0;
    for (size_t i = 2; i < limit; i++) {
        count += !composite[i];
        for (size_t multiple = i * i; multiple < limit; multiple += i)
            composite[multiple] = 1;
    }
    free(composite);
    RETURNINT(count);
}

LOADFUNCS
ADDPROC(primes, "private_heap.primes", "b", ".int", "extra=.int");
ENDLOADFUNCS
