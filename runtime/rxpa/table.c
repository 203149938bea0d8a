#include "runtime/rxpa/table.h"

#include "runtime/rxpa/helpers.h"

#include <laneway/foreign.h>
#include <laneway/signals.h>

#include <stdatomic.h>
#include <string.h>

lw_tables lw_rxpa_hosts_tables;
static atomic_flag hosts_taken = ATOMIC_FLAG_INIT;
static _Atomic(const lw_tables *) chosen;
atomic_bool lw_rxpa_foreign;

static const lw_tables *choose(const lw_tables *candidate)
{
    const lw_tables *tables = atomic_load(&chosen);
    if (!tables && atomic_compare_exchange_strong(&chosen, &tables, candidate))
        tables = candidate;
    if (tables->foreign && !lw_rxpa_is_foreign())
        lw_rxpa_foreign = true;
    return tables;
}

const lw_tables *lw_rxpa_tables(void)
{
    return choose(&lw_rxpa_own_tables);
}

static int is_not_null(void *value)
{
    return value != NULL;
}

static int have_no_methods(void *receiver, const char *descriptor, rxinteger argc, void **argv,
                           void *result, void *signal)
{
    (void)receiver, (void)descriptor, (void)argc, (void)argv, (void)result;
    if (signal) {
        lw_rxpa_hosts_tables.helpers.setint(signal, LW_SIGNAL_FUNCTION_NOT_FOUND);
        lw_rxpa_hosts_tables.helpers.setstring(signal, "this host has no methods");
    }
    return -1;
}

#define SLOT(name) (offsetof(rxpa_helpers, name) / sizeof(uintptr_t))

lw_status lw_use_helpers(const rxpa_helpers *helpers, const rxpa_host_services_v1 *services)
{
    if (!helpers)
        return LW_INVALID;
    lw_tables given = {.helpers = *helpers};
    for (size_t slot = SLOT(getstring); slot <= SLOT(swapattrs); slot++)
        if (!given.slots[slot])
            return LW_INVALID;
    if (atomic_flag_test_and_set(&hosts_taken))
        return LW_TOO_LATE;

    lw_tables *hosts = &lw_rxpa_hosts_tables;
    *hosts = (lw_tables){.helpers = lw_rxpa_own_tables.helpers, .foreign = true};
    hosts->helpers.isinitialized = is_not_null;
    hosts->helpers.callmethod = have_no_methods;
    for (size_t slot = SLOT(getstring); slot <= SLOT(callmethod); slot++)
        if (given.slots[slot])
            hosts->slots[slot] = given.slots[slot];
    if (services)
        memcpy(&hosts->services, services,
               services->struct_size < sizeof *services ? services->struct_size : sizeof *services);
    hosts->services.struct_size = sizeof hosts->services;
    hosts->services.abi_version = 1;
    return choose(hosts) == hosts ? LW_OK : LW_TOO_LATE;
}
