/* Images: one mapped file and its procedures, shared by every VM that loads it. */
#ifndef LW_RUNTIME_IMAGE_H
#define LW_RUNTIME_IMAGE_H

#include "runtime/abi.h"
#include "runtime/classes.h"
#include "runtime/factory.h"
#include "runtime/object.h"
#include "runtime/rxpa/manifest.h"

#include <laneway/plugin.h>

#include <sys/stat.h>

typedef struct lw_image {
    /* Written inside the factory's turnstile, and immutable while the image is open. */
    lw_plugin_info info;
    lw_entry **entries;
    size_t capacity; /* of entries */
    lw_names names;  /* to entries */
    lw_classes classes;
    void (*say_exit)(const char *text, size_t length); /* that its initialiser set; or NULL */
    lw_manifest manifest;
    lw_factory factory;
    lw_object object;
    bool opens_on_lane;
    atomic_bool is_open;

    /* Which image it is. */
    struct stat file;
    const void *linked;

    /* Guarded by the registry's mutex. */
    struct lw_image *next;
    size_t loads; /* in progress */
    bool kept;    /* a load of it has succeeded, so it stays mapped */

    char declarations[]; /* part of which image it is */
} lw_image;

/* Finds or opens the image of the file. The first load's overrides fix its policies, and a later
 * load that they do not suit is refused. If it sets `image`, even in failing, the load must end
 * with lw_image_release. */
lw_status lw_image_acquire(const lw_source *source, lw_overrides *overrides, lw_image **image,
                           lw_failure *failure);

/* Refuses overrides that the image's policies do not suit. */
lw_status lw_image_check_policies(const lw_image *image, const char *path, lw_overrides *overrides,
                                  lw_failure *failure);

/* Ends a load. The image is closed unless this or an earlier load keeps it, or another still may.
 */
void lw_image_release(lw_image *image, bool keep);

/* For an ABI that is reading the image: takes the entry, whose name is new to it. False if the
 * entry is NULL, or memory is short. */
bool lw_image_add(lw_image *image, lw_entry *entry);

static inline bool lw_image_has(const lw_image *image, const lw_entry *entry)
{
    return entry->ordinal < image->info.proc_count && image->entries[entry->ordinal] == entry;
}

/* The last part of a path. */
const char *lw_file_name(const char *path);

#endif
