/* Unsafe: the functions of a parser share their position through a static pointer. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static const char *cursor;

static void skip_word(void)
{
    cursor += strcspn(cursor, " ");
    cursor += strspn(cursor, " ");
}

PROCEDURE(words)
{
    rxinteger count = 0;
    for (cursor = GETSTRING(ARG0); *cursor; count++)
        skip_word();
    RETURNINT(count);
}

LOADFUNCS
ADDPROC(words, "parser_cursor.words", "b", ".int", "text=.string");
ENDLOADFUNCS
