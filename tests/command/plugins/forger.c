/* A false claim, with a name and results that would be markup or commands if they were not escaped.
 */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char note[64];

PROCEDURE(forge)
{
    snprintf(note, sizeof note, "\x1b[2J]]></failure>\n%d", (int)GETINT(ARG0));
    RETURNSTR(note);
}

PROCEDURE(refuse)
{
    if (GETINT(ARG0) % 1009 * 31 % 1009 != 77)
        RETURNSIGNAL(SIGNAL_ERROR, "\x1b]0;title\x07<&\x01")
}

LOADFUNCS
ADDPROC(forge, "forger.<&\"\x1b[31m\xff{0}", "b", ".string", "number=.int");
ADDPROC(refuse, "forger.refuse", "b", ".void", "code=.int");
ENDLOADFUNCS
