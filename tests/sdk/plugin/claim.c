#include "shared.h"

const rxpa_host_services_v1 *host;
int constructors;

#ifndef DECL_ONLY
static void *create(void)
{
    return NULL;
}

static void *create_with_host(const rxpa_host_services_v1 *services)
{
    host = services;
    return rxpa_host_has_string_view(services) ? &host : NULL;
}

static void ignore(RXPA_UNUSED void *session)
{
}

static int enter(RXPA_UNUSED void *session, RXPA_UNUSED uint32_t bits, RXPA_UNUSED void **previous)
{
    return 0;
}

static uint32_t capabilities_of(RXPA_UNUSED const char *name)
{
    return RXPA_PROCEDURE_CAP_SESSION_AFFINE;
}
#endif

RXPA_PLUGIN_SESSION_WITH_HOST(create, ignore, enter, ignore, capabilities_of, create_with_host)

RXPA_SHARED_PROCEDURE(identify)
{
    RETURNSTR(RXPA_STRINGIFY(PLUGIN_ID));
    RETURNINT(constructors);
}
