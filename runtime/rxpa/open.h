/* Turning an RXPA plugin's file into an image. */
#ifndef LW_RUNTIME_RXPA_OPEN_H
#define LW_RUNTIME_RXPA_OPEN_H

#include "runtime/image.h"

/* Refuses what can be seen not to be a usable plugin without running any of it. */
lw_status lw_rxpa_vet(const lw_elf *file, const char *path, lw_failure *failure);

bool lw_rxpa_exports_manifest(const lw_elf *file);

/* Maps the file at the image's path, runs its initialiser, and fills in the image but for its
 * entries' policies. On failure the caller closes the image's object. */
lw_status lw_rxpa_open(lw_image *image, const lw_elf *file, lw_failure *failure);

/* The helper that an initialiser registers its procedures with. */
void lw_rxpa_add_procedure(rxpa_libfunc function, const char *name, const char *option,
                           const char *returns, const char *arguments);

#endif
