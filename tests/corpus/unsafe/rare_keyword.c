/* Unsafe: one style, chosen by name, goes through a static buffer. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static char framed[64];

PROCEDURE(render)
{
    const char *text = GETSTRING(ARG0);
    if (strcmp(GETSTRING(ARG1), "banner") == 0) {
        snprintf(framed, sizeof framed, "** %.50s **", text);
        text = framed;
    }
    RETURNSTR(text);
}

LOADFUNCS
ADDPROC(render, "rare_keyword.render", "b", ".string", "text=.string,style=.string");
ENDLOADFUNCS
