/* A plugin that uses every macro, in what C99 and C++11 have in common. Its claim and one procedure
 * are in claim.c, and aside.c has only a constructor. */
#include "crexxpa.h"

#include "shared.h"

#include <stdio.h>
#include <string.h>

PROCEDURE(digits)
{
    REGISTER all[] = {ARG0, ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9, ARG(10)};
    rxinteger number = 0;
    for (rxinteger i = 0; i < NUM_ARGS; i++)
        number = number * 10 + GETINT(all[i]);
    char text[32];
    snprintf(text, sizeof text, "%" RXINTEGER_PRI, number);
    RETURNINT(number);
    RETURNFLOAT(GETFLOAT(ARG0) * 2);
    RETURNSTR(text);
    ENDPROC
}

/* Each way out leaves its own mark on the result. Only the last keeps the signal. */
PROCEDURE(leave_by)
{
    SETINT(SIGNAL, SIGNAL_HALT);
    if (GETINT(ARG0) == 0)
        RETURNINTX(RXINTEGER_MAX)
    else if (GETINT(ARG0) == 1)
        RETURNFLOATX(1.5)
    else if (GETINT(ARG0) == 2)
        RETURNSTRX(GETSTRING(ARG0));
    if (GETINT(ARG0) == 3)
        PROCRETURN;
    RETURNSIGNAL(SIGNAL_NOTREADY, "no such way");
    ENDPROC;
    SETSTRING(ARG0, "after");
}

PROCEDURE(shuffle)
{
    int next = 0;
    SETARRAYHI(RETURN, 9);
    PUSHIARRAY(RETURN, next++, 10)
    PUSHFARRAY(RETURN, next++, 0.5);
    PUSHSARRAY(RETURN, next++, "pushed")
    INSERTSARRAY(RETURN, 0, GETSARRAY(ARG0, 0));
    SWAPARRAY(RETURN, 0, GETARRAYHI(RETURN) - 1);
    SETIARRAY(RETURN, 0, GETIARRAY(RETURN, 1) + next);
    SETFARRAY(RETURN, 0, GETFARRAY(RETURN, 2) * 3);
    SETSARRAY(RETURN, 1, "set");
    SETNUMATTRS(ARG0, GETNUMATTRS(ARG0) + 1);
    SETFLOAT(INSERTATTR(ARG0, 0), 2.5);
    SWAPATTRS(ARG0, 0, 2);
    REMOVEATTR(ARG0, 1);
    RESETSIGNAL
}

static const rxpa_native_payload_ops box = {"macros.box", NULL, NULL};

PROCEDURE(rewrap)
{
    size_t length;
    const void *bytes = GETNATIVEPAYLOAD(ARG0, &length, NULL, NULL);
    if (SETSTRINGLENGTH(host, RETURN, (const char *)bytes, length) != 0 ||
        SETNATIVEPAYLOAD(RETURN, bytes, length, &box, RXVM_NATIVE_PAYLOAD_FLAG_BITCOPY_SAFE) != 0)
        RETURNSIGNAL(SIGNAL_FAILURE, "no room")
}

static char heard[32];

static void hear(char *text)
{
    snprintf(heard, sizeof heard, "old %s", text);
}

static void hear_counted(const char *text, size_t length)
{
    snprintf(heard, sizeof heard, "%d %s", (int)length, text);
}

/* Gives what it heard last, and then listens in the way that it is told. */
PROCEDURE(listen_by)
{
    say_exit_func old = hear;
    if (GETINT(ARG0) == 1)
        SET_SAY_EXIT(old);
    else if (GETINT(ARG0) == 2)
        SET_SAY_EXIT(hear_counted);
    else
        RESET_SAY_EXIT();
    RETURNSTR(heard);
}

PROCEDURE(make)
{
    RETURNINT(NUM_ARGS ? GETINT(ARG0) : 1);
    if (SETOBJECTTYPE(host, RETURN, "macros.square") != 0)
        RETURNSIGNAL(SIGNAL_FAILURE, "no such class")
}

PROCEDURE(bid)
{
    RETURNINT(NUM_ARGS == 0 || GETINT(ARG0) > 0);
}

METHODPROCEDURE(area)
{
    RETURNINT(GETINT(ARG0) * GETINT(ARG0) * ISINITIALIZED(ARG0));
}

METHODPROCEDURE(volume)
{
    if (CALLMETHOD(ARG0, "rxsig1|area|.int|", 0, NULL, RETURN) == 0)
        RETURNINT(GETINT(RETURN) * GETINT(ARG1));
}

/* Catches the callback's signal in its result. */
PROCEDURE(attempt)
{
    CALLMETHODX(ARG0, "rxsig1|absent|.int|", 0, NULL, ARG0, RETURN);
}

FINALIZER(forget)
heard[0] = '\0';
}

LOADFUNCS
ADDPROC(digits, "macros.digits", "b", ".int", "...=.int");
ADDPROC(leave_by, "macros.leave_by", "b", ".int", "expose way=.int");
ADDPROC(shuffle, "macros.shuffle", "b", ".string[]", "expose items=.string[]");
ADDPROC(rewrap, "macros.rewrap", "b", ".binary", "bytes=.binary");
ADDPROC(listen_by, "macros.listen_by", "b", ".string", "way=.int");
ADDPROC(attempt, "macros.attempt", "b", ".int", "object=.object");
ADDPROC(identify, "macros.identify", "b", ".string", "");

ADDINTERFACE("macros.shape");
ADDFACTORY("macros.shape", "*", ".macros..shape", "");
ADDFACTORY("macros.shape", "sized", ".macros..shape", "side=.int");
ADDMETHOD("macros.shape", "area", ".int", "");
ADDDEFAULTMETHODPROC(volume, "macros.shape", "volume", ".int", "height=.int");
ADDCLASS("macros.square");
ADDIMPLEMENTS("macros.square", "macros.shape");
ADDFACTORYPROC(make, "macros.square", ".macros..square", "");
ADDNAMEDFACTORYPROC(make, "macros.square", "sized", ".macros..square", "side=.int");
ADDMATCHPROC(bid, "macros.square", "");
ADDNAMEDMATCHPROC(bid, "macros.square", "sized", "side=.int");
ADDMETHODPROC(area, "macros.square", "area", ".int", "");
ENDLOADFUNCS
