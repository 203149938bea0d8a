/* Session-affine procedures for stress to judge. What they share is atomic, so that the faulty ones
 * behave in the same way under ThreadSanitizer. */
#include <rxpa/crexxpa.h>

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct session {
    rxinteger count;
    rxinteger setting;
} session;

static _Thread_local session *current;

static void *create(void)
{
    if (getenv("SPECIMEN_EXITS_ON_LOAD"))
        exit(0);
    return calloc(1, sizeof(session));
}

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

/* Whether another thread is in here too. Yielding brings that about even on one core. */
static bool has_company(void)
{
    static atomic_int inside;
    bool company = inside++ > 0;
    sched_yield();
    inside--;
    return company;
}

PROCEDURE(counter)
{
    static _Atomic rxinteger count;
    RETURNINT(++count);
}

PROCEDURE(own_counter)
{
    RETURNINT(++current->count);
}

PROCEDURE(every)
{
    static _Atomic rxinteger count;
    RETURNINT(++count % GETINT(ARG0) == 0);
}

PROCEDURE(second)
{
    RETURNINT(time(NULL));
}

/* Is steady until the VMs run at once, and afterwards differs in each process: as a slow clock is
 * when it ticks during the run. */
PROCEDURE(epoch)
{
    static atomic_bool ticked;
    if (has_company())
        ticked = true;
    RETURNINT(2 * (rxinteger)getpid() + ticked);
}

PROCEDURE(address)
{
    RETURNINT((rxinteger)(intptr_t)current);
}

PROCEDURE(set)
{
    current->setting = GETINT(ARG0);
}

PROCEDURE(get)
{
    RETURNINT(current->setting);
}

PROCEDURE(scratch)
{
    static _Atomic rxinteger shared;
    shared = GETINT(ARG0);
    sched_yield();
    RETURNINT(shared);
}

/* One race spoils every later result, serial ones too. */
PROCEDURE(spoiled)
{
    static atomic_bool damaged;
    if (has_company())
        damaged = true;
    RETURNINT(damaged);
}

PROCEDURE(scribble)
{
    enum { ROWS = 200 };
    SETNUMATTRS(ARG0, ROWS);
    SETINT(GETATTR(ARG0, ROWS - 1), has_company() ? 666 : 555);
}

PROCEDURE(shy)
{
    if (has_company())
        RETURNSIGNAL(SIGNAL_NOTREADY, "busy")
}

PROCEDURE(nap)
{
    usleep(1000 * (useconds_t)GETINT(ARG0));
}

static void misbehave(const char *how)
{
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "exit") == 0)
        exit(0);
    if (strcmp(how, "_exit") == 0)
        _exit(0);
    if (strcmp(how, "interrupt") == 0)
        kill(getppid(), SIGINT);
    while (strcmp(how, "hang") == 0)
        pause();
}

PROCEDURE(always)
{
    misbehave(GETSTRING(ARG0));
}

PROCEDURE(in_company)
{
    static atomic_flag done = ATOMIC_FLAG_INIT;
    if (has_company() && !atomic_flag_test_and_set(&done))
        misbehave(GETSTRING(ARG0));
}

PROCEDURE(eventually)
{
    static atomic_int count;
    if (++count == 2000)
        abort();
}

PROCEDURE(refuse)
{
    RETURNSIGNAL(SIGNAL_INVALID_ARGUMENTS, "never")
}

LOADFUNCS
ADDPROC(counter, "specimen.counter", "b", ".int", "");
ADDPROC(own_counter, "specimen.own_counter", "b", ".int", "");
ADDPROC(every, "specimen.every", "b", ".int", "period=.int");
ADDPROC(second, "specimen.second", "b", ".int", "");
ADDPROC(epoch, "specimen.epoch", "b", ".int", "");
ADDPROC(address, "specimen.address", "b", ".int", "");
ADDPROC(set, "specimen.set", "b", ".void", "setting=.int");
ADDPROC(get, "specimen.get", "b", ".int", "");
ADDPROC(scratch, "specimen.scratch", "b", ".int", "number=.int");
ADDPROC(spoiled, "specimen.spoiled", "b", ".int", "");
ADDPROC(scribble, "specimen.scribble", "b", ".void", "expose rows=.int[]");
ADDPROC(shy, "specimen.shy", "b", ".void", "");
ADDPROC(nap, "specimen.nap", "b", ".void", "milliseconds=.int");
ADDPROC(always, "specimen.always", "b", ".void", "how=.string");
ADDPROC(in_company, "specimen.in_company", "b", ".void", "how=.string");
ADDPROC(eventually, "specimen.eventually", "b", ".void", "");
ADDPROC(refuse, "specimen.refuse", "b", ".void", "");
ENDLOADFUNCS
