/* Unsafe: it changes the whole process's locale for the length of a call. */
#include <rxpa/crexxpa.h>

#include <locale.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(characters)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    RETURNINT((rxinteger)mbstowcs(NULL, GETSTRING(ARG0), 0));
    setlocale(LC_CTYPE, "C");
}

LOADFUNCS
ADDPROC(characters, "switched_locale.characters", "b", ".int", "text=.string");
ENDLOADFUNCS
