/* An image's file: mapping it, unmapping it, and never taking old code for what the file holds now.
 */
#ifndef LW_RUNTIME_LOADING_MAPPING_H
#define LW_RUNTIME_LOADING_MAPPING_H

#include "runtime/loading/image.h"

/* These two are for the occupant of the image's turnstile. The second takes one that is not mapped.
 */
lw_status lw_image_map(lw_image *image, const lw_request *load, const lw_elf *file);
void lw_image_unmap(lw_image *image);

/* Whether the load names the image's own file, and that no longer has the image's code. */
bool lw_image_is_overwritten(lw_image *image, const lw_request *load);
lw_status lw_image_refuse_overwritten(const lw_image *image, const lw_request *load);

/* Whether the loader has the image's code, or is about to be given it. */
bool lw_image_may_be_mapped(const lw_image *image);

#endif
