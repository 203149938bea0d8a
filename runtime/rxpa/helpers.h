/* The tables of functions that an RXPA plugin reaches its host through. */
#ifndef LW_RUNTIME_RXPA_HELPERS_H
#define LW_RUNTIME_RXPA_HELPERS_H

#include "sessions/compiler.h"

#include <rxpa/abi.h>

/* A plugin copies as many slots as its own header had, so the table is padded with NULLs. */
typedef union lw_padded_helpers {
    rxpa_helpers table;
    uintptr_t slots[128];
} lw_padded_helpers;

extern LW_HIDDEN const lw_padded_helpers lw_rxpa_helpers;
extern LW_HIDDEN const rxpa_host_services_v1 lw_rxpa_services;

int lw_rxpa_call_method(void *receiver, const char *descriptor, rxinteger argc, void **argv,
                        void *result, void *signal);

#endif
