/* A session-affine plugin: what would be its statics is in a session, and each VM has its own, so
 * threads call it at once with no lock. */
#include <rxpa/crexxpa.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct session {
    rxinteger issued;
    char label[64];
} session;

/* A host from before sessions calls no hook, and its programs all use the default. */
static session default_session;
static _Thread_local session *current = &default_session;

static void *create(void)
{
    return calloc(1, sizeof(session));
}

/* Calls can nest across VMs, so leaving restores the session that entering displaced. */
static int enter(void *entered, RXPA_UNUSED uint32_t capabilities, void **previous)
{
    *previous = current;
    current = entered;
    return 0;
}

static void leave(void *previous)
{
    current = previous;
}

static uint32_t capabilities_of(RXPA_UNUSED const char *name)
{
    return RXPA_PROCEDURE_CAP_SESSION_AFFINE;
}

RXPA_PLUGIN_SESSION_AWARE(create, free, enter, leave, capabilities_of)

/* 1, 2, 3 and so on, in each VM. */
PROCEDURE(next)
{
    RETURNINT(++current->issued);
}

/* "A" and 7 give "A-0007". */
PROCEDURE(label)
{
    int length = snprintf(current->label, sizeof current->label, "%s-%04" PRId64, GETSTRING(ARG0),
                          GETINT(ARG1));
    if ((size_t)length >= sizeof current->label)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "the desk's name is too long")
    RETURNSTR(current->label);
}

LOADFUNCS
ADDPROC(next, "tickets.next", "b", ".int", "");
ADDPROC(label, "tickets.label", "b", ".string", "desk=.string,number=.int");
ENDLOADFUNCS
