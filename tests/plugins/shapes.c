/* An interface, and three classes that implement it. An object's int is its size. */
#include <rxpa/crexxpa.h>

#include <stdio.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(make)
{
    RETURNINT(NUM_ARGS ? GETINT(ARG1) : 1);
}

PROCEDURE(bid_for_three)
{
    RETURNINT(GETINT(ARG0) == 3 ? 10 : 0);
}

PROCEDURE(bid_for_four)
{
    RETURNINT(GETINT(ARG0) == 4 ? 10 : -1);
}

PROCEDURE(bid_for_any)
{
    if (GETINT(ARG0) < 0)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "negative sides")
    RETURNINT(GETINT(ARG0) > 2);
}

PROCEDURE(area_of_square)
{
    RETURNINT(GETINT(ARG0) * GETINT(ARG0));
}

PROCEDURE(area_of_triangle)
{
    RETURNINT(GETINT(ARG0) * GETINT(ARG0) / 2);
}

PROCEDURE(grow)
{
    SETINT(ARG0, GETINT(ARG0) * GETINT(ARG1));
}

PROCEDURE(describe)
{
    char text[32];
    if (CALLMETHOD(ARG0, "rxsig1|area|.int|", 0, NULL, RETURN) != 0)
        return;
    snprintf(text, sizeof text, "area %lld", (long long)GETINT(RETURN));
    RETURNINT(0);
    RETURNSTR(text);
}

#define SIZES "sides=.int,size=.int"

LOADFUNCS
/* Before their class, which a plugin is free to do. */
ADDPROC(make, "shapes.triangle.§factory", "b", ".shapes..triangle", SIZES);
ADDPROC(make, "shapes.triangle.§factory.unit", "b", ".shapes..triangle", "");
ADDPROC(bid_for_three, "shapes.triangle.§match", "b", ".int", SIZES);
ADDPROC(area_of_triangle, "shapes.triangle.area", "b", ".int", "");

ADDINTERFACE("shapes.shape");
ADDFACTORY("shapes.shape", "*", ".shapes..shape", SIZES);
ADDFACTORY("shapes.shape", "unit", ".shapes..shape", "");
ADDMETHOD("shapes.shape", "area", ".int", "");
ADDDEFAULTMETHOD("shapes.shape", "describe", ".string", "");
ADDPROC(describe, "shapes.shape.describe", "b", ".string", "");

ADDCLASS("shapes.triangle");
ADDIMPLEMENTS("shapes.triangle", "shapes.shape");

ADDCLASS("shapes.square");
ADDIMPLEMENTS("shapes.square", "shapes.shape");
ADDFACTORY("shapes.square", "*", ".shapes..square", SIZES);
ADDMETHOD("shapes.square", "grow", ".void", "by=.int");
ADDPROC(make, "shapes.square.§factory", "b", ".shapes..square", SIZES);
ADDPROC(make, "shapes.square.§factory.unit", "b", ".shapes..square", "");
ADDPROC(bid_for_four, "shapes.square.§match", "b", ".int", SIZES);
ADDPROC(area_of_square, "shapes.square.area", "b", ".int", "");
ADDPROC(grow, "shapes.square.grow", "b", ".void", "by=.int");

ADDCLASS("shapes.blob");
ADDIMPLEMENTS("shapes.blob", "shapes.shape");
ADDPROC(make, "shapes.blob.§factory", "b", ".shapes..blob", SIZES);
ADDPROC(bid_for_any, "shapes.blob.§match", "b", ".int", SIZES);
ENDLOADFUNCS
