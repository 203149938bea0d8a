/* Unsafe: a cache of the last answer can pair one call's argument with another's result. */
#include <rxpa/crexxpa.h>

#include <math.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static struct {
    double argument, root;
} last;

PROCEDURE(root)
{
    double argument = GETFLOAT(ARG0);
    if (argument != last.argument) {
        last.argument = argument;
        last.root = cbrt(argument);
    }
    RETURNFLOAT(last.root);
}

LOADFUNCS
ADDPROC(root, "last_answer.root", "b", ".float", "x=.float");
ENDLOADFUNCS
