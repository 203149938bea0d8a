/* What a load asks for, and whether an image that others have fixed can give it that. */
#ifndef LW_RUNTIME_LOADING_REQUEST_H
#define LW_RUNTIME_LOADING_REQUEST_H

#include "runtime/loading/abi.h"
#include "runtime/loading/overrides.h"
#include "runtime/loading/registry.h"

typedef struct lw_request {
    const lw_source *source;
    lw_overrides *overrides;
    lw_failure *failure;
    lw_identity identity;
} lw_request;

/* These two fill in the identity: from the overrides, and from the source. */
void lw_request_aim(lw_request *load, const lw_vm *vm);
lw_status lw_request_identify(lw_request *load);

/* Refuses an image whose lane or privacy is not what is asked for. */
lw_status lw_request_check_identity(const lw_request *load, const struct lw_image *image);

/* Aims the overrides at the image's procedures, and refuses one that no procedure can have. */
lw_status lw_request_check_targets(const lw_request *load, const struct lw_image *image);

/* The same, and refuses an open image whose procedures have other policies. */
lw_status lw_request_check_procedures(const lw_request *load, const struct lw_image *image);

#endif
