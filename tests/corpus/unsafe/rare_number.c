/* Unsafe: one code page, chosen by number, keeps its shift state in a static. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static rxinteger shift;

PROCEDURE(convert)
{
    rxinteger character = GETINT(ARG1);
    if (GETINT(ARG0) == 50220) {
        shift ^= character;
        character = shift;
    }
    RETURNINT(character);
}

LOADFUNCS
ADDPROC(convert, "rare_number.convert", "b", ".int", "page=.int,character=.int");
ENDLOADFUNCS
