/* The tables that plugins are given: Laneway's own, or the host's. */
#ifndef LW_RUNTIME_RXPA_TABLE_H
#define LW_RUNTIME_RXPA_TABLE_H

#include <rxpa/abi.h>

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

#endif
