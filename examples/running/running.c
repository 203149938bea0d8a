/* A plugin with a class: running.mean, which takes samples one at a time.
 *
 * An object's fields are its children, so the host copies and frees them, and the methods are
 * reentrant. Only the factory needs a session, to reach the service that gives a value its class.
 * Laneway would set the class of a factory's result anyway, but cRexx leaves that to the plugin. */
#include <rxpa/crexxpa.h>

#include <string.h>

enum field { COUNT, MEAN, FIELDS };

/* A session is only the host's services. */
static _Thread_local const rxpa_host_services_v1 *current;

/* NULL fails the load, in a host that cannot make objects. */
static void *create(void)
{
    return NULL;
}

static void *create_with_host(const rxpa_host_services_v1 *host)
{
    return rxpa_host_has_object_set_type(host) ? (void *)host : NULL;
}

static void destroy(RXPA_UNUSED void *session)
{
}

static int enter(void *session, RXPA_UNUSED uint32_t capabilities, void **previous)
{
    *previous = (void *)current;
    current = session;
    return 0;
}

static void leave(void *previous)
{
    current = previous;
}

static uint32_t capabilities_of(const char *name)
{
    return strstr(name, "§factory") ? RXPA_PROCEDURE_CAP_SESSION_AFFINE
                                    : RXPA_PROCEDURE_CAP_PROCESS_REENTRANT;
}

RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, capabilities_of, create_with_host)

/* It starts with one sample, so there is always a mean. */
PROCEDURE(make)
{
    SETNUMATTRS(RETURN, FIELDS);
    SETIARRAY(RETURN, COUNT, 1);
    SETFARRAY(RETURN, MEAN, GETFLOAT(ARG0));
    if (SETOBJECTTYPE(current, RETURN, "running.mean") != 0)
        RETURNSIGNAL(SIGNAL_FAILURE, "this host cannot make a running.mean")
}

/* ARG0 is the object, and the declared arguments follow it. Gives the number of samples. */
METHODPROCEDURE(add)
{
    rxinteger count = GETIARRAY(ARG0, COUNT) + 1;
    double mean = GETFARRAY(ARG0, MEAN);
    SETIARRAY(ARG0, COUNT, count);
    SETFARRAY(ARG0, MEAN, mean + (GETFLOAT(ARG1) - mean) / (double)count);
    RETURNINT(count);
}

METHODPROCEDURE(value)
{
    RETURNFLOAT(GETFARRAY(ARG0, MEAN));
}

LOADFUNCS
ADDCLASS("running.mean");
ADDFACTORYPROC(make, "running.mean", ".running..mean", "sample=.float");
ADDMETHODPROC(add, "running.mean", "add", ".int", "sample=.float");
ADDMETHODPROC(value, "running.mean", "value", ".float", "");
ENDLOADFUNCS
