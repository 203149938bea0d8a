/* Procedures that return SOLVED only for arguments that must be read from their code or got from
 * one another. */
#include <rxpa/crexxpa.h>

#include <stdio.h>
#include <stdlib.h>

enum { SOLVED = 4242 };

RXPA_PLUGIN_PROCESS_REENTRANT

#define RIDDLE(name, solved)                                                                       \
    PROCEDURE(name)                                                                                \
    {                                                                                              \
        RETURNINT((solved) ? SOLVED : 0);                                                          \
    }

__attribute__((noinline)) static int is_listed(const char *word)
{
    static const char *const volatile modes[] = {"north", "south", "widdershins"};
    for (int i = 0; i < 3; i++)
        if (strcmp(word, modes[i]) == 0)
            return i;
    return -1;
}

static int is_hex(const char *text, size_t length)
{
    return strlen(text) == length && strspn(text, "0123456789abcdefABCDEF") == length;
}

static int scans(const char *text)
{
    int parts[3];
    return sscanf(text, "v%d/%d:%d", parts, parts + 1, parts + 2) == 3;
}

static int starts_oddly(const char *text)
{
    return text[0] == '@' && text[1] == '!';
}

static int dispatch(rxinteger code)
{
    switch (code) {
    case 700:
        return getenv("A") != NULL;
    case 701:
        return getenv("B") == NULL;
    case 702:
        return getenv("C") ? 2 : 3;
    case 703:
        return getenv("D") ? 4 : 7;
    case 704:
        return 'e';
    case 706:
        return getenv("F") ? 9 : 5;
    default:
        return 0;
    }
}

RIDDLE(number, GETINT(ARG1) == 73519)
RIDDLE(huge, GETINT(ARG0) == -0x1234567890ABCD)
RIDDLE(range, GETINT(ARG0) > 5000 && GETINT(ARG0) < 5004)
RIDDLE(real, GETFLOAT(ARG0) == 6.125)
RIDDLE(between, GETFLOAT(ARG0) > 700 && GETFLOAT(ARG0) < 700.5)
RIDDLE(three, NUM_ARGS == 3)
RIDDLE(many, NUM_ARGS > 17)
RIDDLE(keyword, strcmp(GETSTRING(ARG0), "open sesame") == 0)
RIDDLE(prefix, strlen(GETSTRING(ARG0)) >= 4 && memcmp(GETSTRING(ARG0), "GIF8", 4) == 0)
RIDDLE(listed, is_listed(GETSTRING(ARG0)) == 2)
RIDDLE(format, scans(GETSTRING(ARG0)))
RIDDLE(numeral, strtol(GETSTRING(ARG0), NULL, 10) == 8086)
RIDDLE(length, strlen(GETSTRING(ARG0)) == 333)
RIDDLE(elements, GETNUMATTRS(ARG0) == 41)
RIDDLE(keys, is_hex(GETSTRING(ARG0), 32) && is_hex(GETSTRING(ARG1), 32))
RIDDLE(both, GETINT(ARG0) == 9973 && strcmp(GETSTRING(ARG1), "prime") == 0)
RIDDLE(callback, CALLMETHOD(ARG0, "rxsig1|visit|.int|item=.int", 1, &ARG1, RETURN) == 0)
RIDDLE(cases, dispatch(GETINT(ARG0)) == 'e')
RIDDLE(letters, starts_oddly(GETSTRING(ARG0)))
RIDDLE(option, *GETSTRING(ARG0) != 'L' && *GETSTRING(ARG0) != 'q' && *GETSTRING(ARG0) == 'M')
RIDDLE(shapes, NUM_ARGS > 5)

PROCEDURE(box_create)
{
    SETNATIVEPAYLOAD(RETURN, "box", 3, NULL, 0);
    RETURNINT(GETINT(ARG0) + 0x5EED0000);
}

RIDDLE(box_peek, GETNATIVEPAYLOAD(ARG0, NULL, NULL, NULL))

/* Writes to the handle itself. */
PROCEDURE(box_bump)
{
    SETFLOAT(ARG0, GETFLOAT(ARG0) + 1);
}

PROCEDURE(box_bumps)
{
    RETURNFLOAT(GETFLOAT(ARG0));
}

PROCEDURE(brittle)
{
    if (!*GETSTRING(ARG0))
        abort();
    RETURNINT((rxinteger)strlen(GETSTRING(ARG0)));
}

LOADFUNCS
ADDPROC(number, "riddle.number", "b", ".int", "label=.string,code=.int");
ADDPROC(huge, "riddle.huge", "b", ".int", "code=.int");
ADDPROC(range, "riddle.range", "b", ".int", "code=.int");
ADDPROC(real, "riddle.real", "b", ".int", "x=.float");
ADDPROC(keyword, "riddle.keyword", "b", ".int", "text=.string");
ADDPROC(prefix, "riddle.prefix", "b", ".int", "text=.string");
ADDPROC(listed, "riddle.listed", "b", ".int", "text=.string");
ADDPROC(format, "riddle.format", "b", ".int", "text=.string");
ADDPROC(numeral, "riddle.numeral", "b", ".int", "text=.string");
ADDPROC(length, "riddle.length", "b", ".int", "text=.string");
ADDPROC(elements, "riddle.elements", "b", ".int", "rows=.string[]");
ADDPROC(keys, "riddle.keys", "b", ".int", "a=.string,b=.string");
ADDPROC(both, "riddle.both", "b", ".int", "code=.int,text=.string");
ADDPROC(callback, "riddle.callback", "b", ".int", "visitor=.object,item=.int");
ADDPROC(cases, "riddle.cases", "b", ".int", "code=.int");
ADDPROC(letters, "riddle.letters", "b", ".int", "text=.string");
ADDPROC(option, "riddle.option", "b", ".int", "text=.string");
ADDPROC(shapes, "riddle.shapes", "b", ".int",
        "a=.binary,b=.boolean,c=.decimal[],d=.float[*,*],e=.binary[],f=.object[],...=.string");
ADDPROC(between, "riddle.between", "b", ".int", "x=.float");
ADDPROC(three, "riddle.three", "b", ".int", "...=.int");
ADDPROC(many, "riddle.many", "b", ".int", "label=.string,...=.int");
ADDPROC(box_peek, "riddle.box_peek", "b", ".int", "handle=.int");
ADDPROC(box_create, "other.box_create", "b", ".int", "size=.int");
ADDPROC(box_bump, "other.box_bump", "b", ".void", "handle=.int");
ADDPROC(box_bumps, "other.box_bumps", "b", ".float", "handle=.int");
ADDPROC(brittle, "other.brittle", "b", ".int", "text=.string");
ENDLOADFUNCS
