/* Images: one mapped file and its procedures, shared by every VM that loads it. */
#ifndef LW_RUNTIME_IMAGE_H
#define LW_RUNTIME_IMAGE_H

#include "runtime/object.h"
#include "runtime/rxpa/manifest.h"

#include <laneway/plugin.h>

#include <sys/stat.h>

typedef struct lw_image {
    /* Immutable once published. */
    lw_plugin_info info;
    lw_entry **entries;
    lw_names names; /* to entries */
    lw_manifest manifest;
    lw_factory factory;
    lw_object object;
    struct stat file;
    bool opens_on_lane;

    /* Guarded by the registry's mutex. */
    struct lw_image *next;
    size_t loads;      /* in progress */
    bool kept;         /* a load of it has succeeded, so it stays mapped */
    bool in_flux;      /* it is being opened or closed, */
    pthread_t changer; /* by this thread */
} lw_image;

/* Finds or opens the image of the file, for a load that must end with lw_image_release. The first
 * load's overrides fix its policies, and a later load that they do not suit is refused. Leaves the
 * overrides aimed at the image. */
lw_status lw_image_acquire(const char *path, lw_overrides *overrides, lw_image **image,
                           lw_failure *failure);

/* Ends a load. The image is closed if no load of it has succeeded or still may. */
void lw_image_release(lw_image *image, bool succeeded);

/* The last part of a path. */
const char *lw_file_name(const char *path);

#endif
