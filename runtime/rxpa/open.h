/* Turning an RXPA plugin's file into an image. */
#ifndef LW_RUNTIME_RXPA_OPEN_H
#define LW_RUNTIME_RXPA_OPEN_H

#include "runtime/image.h"

extern LW_HIDDEN const lw_abi lw_rxpa_abi;

/* The helper that an initialiser registers its procedures with. */
void lw_rxpa_add_procedure(rxpa_libfunc function, const char *name, const char *option,
                           const char *returns, const char *arguments);

#endif
