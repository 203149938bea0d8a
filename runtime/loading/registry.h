/* The process-wide registry of images, which counts their holders. Its mutex is never held across
 * plugin code. */
#ifndef LW_RUNTIME_LOADING_REGISTRY_H
#define LW_RUNTIME_LOADING_REGISTRY_H

#include "adapters/lane.h"

#include <laneway/vm.h>

#include <sys/stat.h>

struct lw_image;

/* Which image it is, and what its first load fixed for all of it. */
typedef struct lw_identity {
    dev_t device; /* these five are zero for a plugin that is linked in */
    ino_t inode;
    off_t size;
    struct timespec modified;
    struct timespec touched; /* by any change, even of its mode */
    const void *linked;
    const char *declarations; /* empty but for a plain C library */
    lw_lane *lane;            /* a named one, or the process-wide one */
    const lw_vm *owner;       /* of a private copy, which no other VM finds; else NULL */
} lw_identity;

void lw_identify_file(lw_identity *identity, const struct stat *file);

/* Whether they are one file; and whether they also have one list of declarations. */
bool lw_is_same_file(const lw_identity *one, const lw_identity *other);
bool lw_is_same_plugin(const lw_identity *one, const lw_identity *other);

/* Whether one file has been written to between the two. */
bool lw_was_changed(const lw_identity *then, const lw_identity *now);

/* Holds the image, which is registered if it is new. Where another image of the file contradicts
 * the identity, it holds that, for the caller to refuse. NULL if memory is short. */
struct lw_image *lw_registry_join(const lw_identity *identity);

/* For one who holds it already. */
void lw_registry_hold(struct lw_image *image);

/* Ends a hold, and frees an image that is closed and unwanted. False, with the hold still standing,
 * if the image must be closed first. */
bool lw_registry_leave(struct lw_image *image, bool keep);

/* Has no later load find the image, which is closed. */
void lw_registry_forget(struct lw_image *image);

/* Lets the image go with its last holder. */
void lw_registry_forsake(struct lw_image *image);

/* For the last holder: marks the image as not open, unless it is wanted again; and says which. */
bool lw_registry_shut(struct lw_image *image);

bool lw_registry_has_file(uint64_t device, uint64_t inode);

#endif
