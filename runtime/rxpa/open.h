/* Turning an RXPA plugin into an image, from a file or from the program itself. */
#ifndef LW_RUNTIME_RXPA_OPEN_H
#define LW_RUNTIME_RXPA_OPEN_H

#include "runtime/loading/image.h"

extern LW_HIDDEN const lw_abi lw_rxpa_abi;

#endif
