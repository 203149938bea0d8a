#include "runtime/loading/mapping.h"

#include "platform/copies.h"
#include "runtime/loading/load.h"
#include "runtime/private/private.h"

/* Whether the image's own file, which is at `path`, no longer has the image's code. */
static bool is_overwritten(lw_image *image, const lw_identity *now, const char *path)
{
    return lw_was_changed(&image->identity, now) ||
           (lw_is_same_file(&image->identity, now) &&
            !lw_fingerprint_matches(&image->fingerprint, path, now->touched));
}

/* The file that is at the path now; or if there is none, the one that was. */
static lw_identity look_again(const lw_identity *then, const char *path)
{
    struct stat file;
    lw_identity now = *then;
    if (stat(path, &file) == 0)
        lw_identify_file(&now, &file);
    return now;
}

/* The loader may not let go of a file, and one that was overwritten has no destructors left to run.
 * Either is remembered, so that new code in that file is never taken for the old. */
static void unmap_shared(lw_image *image)
{
    uint64_t trace = image->object.trace;
    lw_identity now = look_again(&image->identity, image->info.path);
    if (is_overwritten(image, &now, image->info.path))
        image->object = (lw_object){0};
    lw_object_close(&image->object);
    image->remains = lw_loader_has(trace) ? trace : 0;
    if (!image->remains)
        image->fingerprint.hash = 0;
}

static void unmap_copy(lw_image *image)
{
    /* Other declarations of a C library may still be using the copy. */
    if (!*image->declarations)
        lw_private_free_runtime(&image->object);
    lw_object_close(&image->object);
}

void lw_image_unmap(lw_image *image)
{
    if (image->object.handle)
        (image->identity.owner ? unmap_copy : unmap_shared)(image);
}

/* A VM has one copy of a file, however many lists of declarations it loads it with. */
static lw_status map_copy(lw_image *image, const lw_elf *file, lw_failure *failure)
{
    const char *path = image->info.path;
    const lw_plugin *twin = lw_plugin_of_file(image->identity.owner, &image->identity);
    return twin && twin->image->identity.owner
               ? lw_object_share(&image->object, &twin->image->object, path, failure)
               : lw_private_open(&image->object, file, path, failure);
}

static lw_status map_shared(lw_image *image, const lw_elf *file, lw_failure *failure)
{
    const char *path = image->info.path;
    /* The plugin has one copy of the helper table, and the other Laneway has a lane of its own. */
    if (lw_other_copy_has_file(lw_registry_has_file, image->identity.device, image->identity.inode))
        return lw_fail(
            failure, LW_OTHER_COPY,
            "%s is loaded by another copy of Laneway in this process; link all its parts "
            "with the one shared library",
            path);
    return lw_object_open(&image->object, file, path, failure);
}

/* What is mapped must be the file that was identified and vetted, perhaps before a long wait. */
static lw_status check_is_still(const lw_request *load, const lw_identity *now)
{
    if (lw_is_same_file(&load->identity, now) && !lw_was_changed(&load->identity, now))
        return LW_OK;
    return lw_fail(load->failure, LW_FILE_CHANGED,
                   "%s changed while it was being loaded; load it again", load->source->path);
}

lw_status lw_image_map(lw_image *image, const lw_request *load, const lw_elf *file)
{
    lw_identity now = look_again(&load->identity, image->info.path);
    lw_status status = check_is_still(load, &now);
    if (status != LW_OK)
        return status;
    lw_fingerprint_take(&image->fingerprint, file, load->identity.touched);
    status = (image->identity.owner ? map_copy : map_shared)(image, file, load->failure);
    if (status != LW_OK)
        return status;
    image->remains = 0;
    now = look_again(&load->identity, image->info.path);
    if (!lw_is_same_file(&load->identity, &now))
        image->object.trace = 0; /* it may be the new file's code, and so no remains of this one */
    return check_is_still(load, &now);
}

bool lw_image_is_overwritten(lw_image *image, const lw_request *load)
{
    return is_overwritten(image, &load->identity, load->source->path);
}

bool lw_image_may_be_mapped(const lw_image *image)
{
    uint64_t remains = image->remains;
    return remains ? lw_loader_has(remains) : image->fingerprint.hash != 0;
}

lw_status lw_image_refuse_overwritten(const lw_image *image, const lw_request *load)
{
    /* It may be the load that is behind the times. */
    lw_identity now = look_again(&load->identity, load->source->path);
    if (check_is_still(load, &now) != LW_OK)
        return LW_FILE_CHANGED;
    return lw_fail(load->failure, LW_FILE_CHANGED,
                   image->identity.owner
                       ? "%s has changed since this VM loaded it; unload it first"
                       : "%s was changed in place while it was mapped; replace it with a new file, "
                         "or restart the process",
                   load->source->path);
}
