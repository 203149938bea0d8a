/* The tables that plugins are given: Laneway's own, or the host's. */
#ifndef LW_RUNTIME_RXPA_TABLE_H
#define LW_RUNTIME_RXPA_TABLE_H

#include "platform/compiler.h"

#include <rxpa/abi.h>

#include <stdatomic.h>
#include <stdbool.h>

typedef struct lw_tables {
    /* A plugin copies as many slots as its own header had, so these are padded with NULLs. */
    union {
        rxpa_helpers helpers;
        uintptr_t slots[128];
    };
    rxpa_host_services_v1 services;
    bool foreign; /* they work on the host's values */
} lw_tables;

/* The first use settles which they are. */
const lw_tables *lw_rxpa_tables(void);

extern LW_HIDDEN lw_tables lw_rxpa_hosts_tables; /* if they are foreign */
extern LW_HIDDEN atomic_bool lw_rxpa_foreign;

/* lw_rxpa_tables()->foreign, for a plugin that has been loaded. */
LW_INLINE bool lw_rxpa_is_foreign(void)
{
    return atomic_load_explicit(&lw_rxpa_foreign, memory_order_relaxed);
}

#endif
