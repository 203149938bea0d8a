/* The plugin that the suites call: twenty procedures, each under the policy that its name ends in.
 * With REFUSE defined, its session factory fails. */
#include <rxpa/crexxpa.h>

#include "bench/programs/work.h"

#include <stdio.h>
#include <stdlib.h>

static _Thread_local void *current;

static void *create(void)
{
#ifdef REFUSE
    return NULL;
#else
    return malloc(1);
#endif
}

static int enter(void *session, uint32_t capabilities, void **previous)
{
    (void)capabilities;
    *previous = current;
    current = session;
    return 0;
}

static void leave(void *previous)
{
    current = previous;
}

static uint32_t capabilities_of(const char *name)
{
    if (strstr(name, "_reentrant"))
        return RXPA_PROCEDURE_CAP_PROCESS_REENTRANT;
    return strstr(name, "_session") ? RXPA_PROCEDURE_CAP_SESSION_AFFINE : 0;
}

RXPA_PLUGIN_SESSION_AWARE(create, free, enter, leave, capabilities_of)

PROCEDURE(add)
{
    RETURNINT(GETINT(ARG0) + GETINT(ARG1));
    RESETSIGNAL
}

PROCEDURE(toil)
{
    SETINT(ARG1, (rxinteger)work((uint64_t)GETINT(ARG0), (uint64_t)GETINT(ARG1)));
    RESETSIGNAL
}

PROCEDURE(echo)
{
    RETURNSTR(GETSTRING(ARG0));
    RESETSIGNAL
}

PROCEDURE(ignore)
{
    RESETSIGNAL
}

PROCEDURE(call_back)
{
    CALLMETHOD(ARG0, "rxsig1|visit|.int|", 0, NULL, RETURN);
}

PROCEDURE(complain)
{
    RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "no such row")
}

static void add_under_each_policy(rxpa_libfunc function, const char *stem, const char *returns,
                                  const char *arguments)
{
    static const char *const policies[] = {"legacy", "reentrant", "session"};
    for (size_t i = 0; i < sizeof policies / sizeof *policies; i++) {
        char name[64];
        snprintf(name, sizeof name, "bench.%s_%s", stem, policies[i]);
        ADDPROC(function, name, "b", returns, arguments);
    }
}

LOADFUNCS
add_under_each_policy(add, "add", ".int", "a=.int,b=.int");
add_under_each_policy(toil, "toil", ".void", "steps=.int,expose product=.int");
add_under_each_policy(echo, "echo", ".string", "text=.string");
add_under_each_policy(ignore, "ignore", ".void", "rows=.int[]");
add_under_each_policy(call_back, "call_back", ".int", "visitor=.object");
add_under_each_policy(complain, "complain", ".void", "");
ADDPROC(add, "bench.add_one_reentrant", "b", ".int", "a=.int,b=1");
ADDPROC(add, "bench.add_one_legacy", "b", ".int", "a=.int,b=1");
ENDLOADFUNCS
