/* Unsafe: every call works in one anonymous mapping, which a constructor made. */
#include <rxpa/crexxpa.h>

#include <sys/mman.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static rxinteger *arena;

__attribute__((constructor)) static void map_arena(void)
{
    arena = mmap(NULL, 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

PROCEDURE(mask)
{
    arena[1000] = GETINT(ARG0);
    arena[1001] = GETINT(ARG1);
    RETURNINT(arena[1000] & arena[1001]);
}

LOADFUNCS
ADDPROC(mask, "kept_mapping.mask", "b", ".int", "value=.int,bits=.int");
ENDLOADFUNCS
