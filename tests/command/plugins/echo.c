/* A legacy plugin with a procedure for each kind of argument and result. */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>

static void copy(void *to, void *from)
{
    size_t length = 0;
    const void *bytes = GETNATIVEPAYLOAD(from, &length, NULL, NULL);
    SETINT(to, GETINT(from));
    SETFLOAT(to, GETFLOAT(from));
    SETSTRING(to, GETSTRING(from));
    if (length > 0)
        SETNATIVEPAYLOAD(to, bytes, length, NULL, 0);
    SETNUMATTRS(to, GETNUMATTRS(from));
    for (rxinteger i = 0; i < GETNUMATTRS(from); i++)
        copy(GETATTR(to, i), GETATTR(from, i));
}

PROCEDURE(first)
{
    copy(RETURN, ARG0);
}

PROCEDURE(sum)
{
    rxinteger total = 0;
    for (rxinteger i = 0; i < NUM_ARGS; i++)
        total += GETINT(ARG(i));
    RETURNINT(total);
}

PROCEDURE(push)
{
    SETSTRING(INSERTATTR(ARG0, GETNUMATTRS(ARG0)), GETSTRING(ARG1));
    RETURNINT(GETNUMATTRS(ARG0));
}

PROCEDURE(both)
{
    RETURNINT(7);
    RETURNSTR("seven");
}

PROCEDURE(refuse)
{
    RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, GETSTRING(ARG0))
}

PROCEDURE(chatter)
{
    puts("chatter");
    RETURNINT(1);
}

PROCEDURE(quit)
{
    exit(0);
}

LOADFUNCS
ADDPROC(first, "echo.int", "b", ".int", "number=.int");
ADDPROC(first, "echo.float", "b", ".float", "number=.float");
ADDPROC(first, "echo.string", "b", ".string", "text=.string");
ADDPROC(first, "echo.boolean", "b", ".boolean", "truth=.boolean");
ADDPROC(first, "echo.binary", "b", ".binary", "bytes=.binary");
ADDPROC(first, "echo.grid", "b", ".int[*,*]", "rows=.int[*,*]");
ADDPROC(first, "echo.optional", "b", ".string", "text='fallback'");
ADDPROC(first, "echo.misdeclared", "b", ".string", "number=.int");
ADDPROC(first, "echo.invalid", "b", ".int", "a=.int;b=.int");
ADDPROC(first, "echo.\x1b[31m\xff", "b", ".int", "number=.int");
ADDPROC(sum, "echo.sum", "b", ".int", "first=.int,...=.int");
ADDPROC(push, "echo.push", "b", ".int", "expose list=.string[],expose item=.string");
ADDPROC(both, "echo.both", "b", ".int", "");
ADDPROC(refuse, "echo.refuse", "b", ".int", "detail=.string");
ADDPROC(chatter, "echo.chatter", "b", ".int", "");
ADDPROC(quit, "echo.quit", "b", ".void", "");
ENDLOADFUNCS
