/* Built once for each `enum plugin`, which PLUGIN_ID names. */
#include "tests/chaos/plugin.h"

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static void call_back(void *receiver)
{
    if (CALLMETHODX(receiver, "rxsig1|act|.void|", 0, NULL, NULL, NULL) != 0)
        abort();
}

#define FORWARD(name, procedure)                                                                   \
    PROCEDURE(name)                                                                                \
    {                                                                                              \
        rxinteger number = GETINT(ARG0);                                                           \
        if (!chaos_run(PLUGIN_ID, procedure, call_back))                                           \
            RETURNSIGNAL(SIGNAL_ERROR, "a signal whose text is long enough to need the heap")      \
        RETURNINT(number + 1);                                                                     \
    }

FORWARD(legacy, LEGACY)
FORWARD(demoted, DEMOTED)
FORWARD(session, SESSION)
FORWARD(reentrant, REENTRANT)

#ifdef WITH_SESSIONS
static uint32_t claim(const char *name)
{
    if (strstr(name, "legacy"))
        return 0;
    return strstr(name, "reentrant") ? RXPA_PROCEDURE_CAP_PROCESS_REENTRANT
                                     : RXPA_PROCEDURE_CAP_SESSION_AFFINE;
}

static void *create(void)
{
    return chaos_create(PLUGIN_ID);
}

static int enter(void *state, RXPA_UNUSED uint32_t capabilities, void **cookie)
{
    return chaos_enter(state, cookie);
}

static void leave(void *cookie)
{
    chaos_leave(PLUGIN_ID, cookie);
}

RXPA_PLUGIN_SESSION_AWARE(create, chaos_destroy, enter, leave, claim)
#endif

#define ADD(name) ADDPROC(name, RXPA_STRINGIFY(PLUGIN_ID) "." #name, "b", ".int", "number=.int")

LOADFUNCS
chaos_initialise(PLUGIN_ID);
ADD(legacy);
ADD(demoted);
ADD(session);
ADD(reentrant);
ENDLOADFUNCS
