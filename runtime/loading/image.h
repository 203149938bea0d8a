/* Images: one mapped file and its procedures, shared by every VM that loads it, unless it is one
 * VM's private copy. */
#ifndef LW_RUNTIME_LOADING_IMAGE_H
#define LW_RUNTIME_LOADING_IMAGE_H

#include "runtime/classes/classes.h"
#include "runtime/loading/abi.h"
#include "runtime/loading/factory.h"
#include "runtime/loading/fingerprint.h"
#include "runtime/loading/object.h"
#include "runtime/loading/request.h"
#include "runtime/rxpa/manifest.h"

#include <laneway/later.h>
#include <laneway/plugin.h>

typedef struct lw_image {
    /* Written inside the factory's turnstile, and immutable while the image is open. */
    lw_plugin_info info;
    lw_entry **entries;
    lw_names names; /* to entries */
    lw_classes classes;
    void (*say_exit)(const char *text, size_t length); /* that its initialiser set; or NULL */
    lw_manifest manifest;
    lw_factory factory;
    lw_object object;
    char *sharing;   /* in words, what a private copy still shares; or NULL */
    lw_lane *lane;   /* for its payloads' hooks; NULL in a copy that shares nothing */
    bool overridden; /* in any of its procedures */
    bool opens_on_lane;
    atomic_bool is_open;

    lw_identity identity;
    lw_fingerprint fingerprint; /* while the loader has its code */
    _Atomic uint64_t remains;   /* its object's trace, if the loader kept that when it was closed */
    lw_chore closing;           /* if it had to be put off */
    const lw_caller *thrower;   /* whose exception that was for; guarded by the turnstile */

    /* Guarded by the registry's mutex. */
    struct lw_image *next;
    size_t holders; /* loads in progress, and sessions */
    bool kept;      /* it stays mapped when it has none */
    bool listed;

    char declarations[];
} lw_image;

/* Finds or opens the image. The first load's overrides fix its policies, and a later
 * load that they do not suit is refused. `image` starts as the one that the VM has, or NULL. If it
 * is set, even on failure, the load must end with lw_image_release. */
lw_status lw_image_acquire(const lw_request *load, lw_image **image);

/* Ends a hold. The last closes the image, unless it is kept. */
void lw_image_release(lw_image *image, bool keep);

/* For an ABI that is reading the image: takes the entry, whose name is new to it. False if the
 * entry is NULL, or memory is short. */
bool lw_image_add(lw_image *image, lw_entry *entry);

#endif
