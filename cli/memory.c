#include "cli/memory.h"

#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>

void *allocated(void *memory)
{
    if (!memory) {
        fputs("laneway: out of memory\n", stderr);
        _Exit(EXIT_TROUBLE);
    }
    return memory;
}
