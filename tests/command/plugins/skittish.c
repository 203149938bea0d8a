/* Legacy procedures that are well on the lane, and take fright when two threads are in them. What
 * they share is atomic, so that they behave in the same way under ThreadSanitizer. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_int inside;

PROCEDURE(startle)
{
    const char *how = GETSTRING(ARG0);
    inside++;
    usleep(10000);
    int company = inside-- > 1;
    if (company && strcmp(how, "crash") == 0)
        abort();
    if (company && strcmp(how, "exit") == 0)
        _exit(0);
    if (company && strcmp(how, "signal") == 0)
        RETURNSIGNAL(SIGNAL_NOTREADY, "busy")
    while (company && strcmp(how, "hang") == 0)
        pause();
    RETURNINT(company && strcmp(how, "lie") == 0);
}

PROCEDURE(process)
{
    RETURNINT(getpid());
}

PROCEDURE(address)
{
    RETURNINT((rxinteger)(intptr_t)&inside);
}

PROCEDURE(seven)
{
    RETURNINT(7);
}

PROCEDURE(expect_seven)
{
    if (GETINT(ARG0) != 7)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "that is not seven")
}

PROCEDURE(use_up)
{
    if (GETINT(ARG0) == 0)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "used up")
    SETINT(ARG0, 0);
}

LOADFUNCS
ADDPROC(startle, "skittish.startle", "b", ".int", "how=.string");
ADDPROC(process, "skittish.process", "b", ".int", "");
ADDPROC(address, "skittish.address", "b", ".int", "");
ADDPROC(seven, "skittish.seven", "b", ".int", "");
ADDPROC(seven, "skittish.`touch${IFS}ran`\"'<b>&#x0;\\U+0000@a_{b}^c\n!\xff", "b", ".int", "");
ADDPROC(seven, "skittish.a,b=[c]\n", "b", ".int", "");
ADDPROC(expect_seven, "skittish.expect_seven", "b", ".void", "number=.int");
ADDPROC(use_up, "skittish.use_up", "b", ".void", "expose stock=.int");
ENDLOADFUNCS
