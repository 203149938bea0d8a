/* The helpers and host services that work on Laneway's values. */
#ifndef LW_RUNTIME_RXPA_HELPERS_H
#define LW_RUNTIME_RXPA_HELPERS_H

#include "platform/compiler.h"
#include "runtime/rxpa/table.h"

extern LW_HIDDEN const lw_tables lw_rxpa_own_tables;

int lw_rxpa_call_method(void *receiver, const char *descriptor, rxinteger argc, void **argv,
                        void *result, void *signal);

#endif
