/* Safe: uselocale changes the locale of the calling thread alone. */
#include <rxpa/crexxpa.h>

#include <locale.h>
#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static locale_t unicode;

PROCEDURE(characters)
{
    locale_t previous = uselocale(unicode);
    RETURNINT((rxinteger)mbstowcs(NULL, GETSTRING(ARG0), 0));
    uselocale(previous);
}

LOADFUNCS
unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
ADDPROC(characters, "thread_locale.characters", "b", ".int", "text=.string");
ENDLOADFUNCS
