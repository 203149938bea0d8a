/* The process-wide registry of images.
 *
 * Its mutex is never held across plugin code. Instead an image is marked as in flux while it is
 * opened or closed, and other loads of that one file wait. A thread that needs the lane for the
 * change takes it before it sets the mark, so no waiter can be holding up the thread it waits for.
 */
#include "runtime/image.h"

#include "runtime/rxpa/open.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t settled = PTHREAD_COND_INITIALIZER;
static lw_image *images;

static const lw_gate at_once = {.adapter = LW_AT_ONCE};
static const lw_gate on_lane = {.adapter = LW_ON_LANE};

/* What a load asks for. */
typedef struct request {
    const char *path;
    struct stat file;
    lw_overrides *overrides;
    lw_failure *failure;
} request;

const char *lw_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const lw_gate *gate_of(const lw_image *image)
{
    return image->opens_on_lane ? &on_lane : &at_once;
}

static lw_image *look_up(const struct stat *file)
{
    lw_image *image = images;
    while (image && (image->file.st_ino != file->st_ino || image->file.st_dev != file->st_dev))
        image = image->next;
    return image;
}

static void begin_change(lw_image *image)
{
    image->in_flux = true;
    image->changer = pthread_self();
}

static void end_change(lw_image *image, bool exists)
{
    pthread_mutex_lock(&mutex);
    image->in_flux = false;
    if (!exists) {
        lw_image **link = &images;
        while (*link != image)
            link = &(*link)->next;
        *link = image->next;
    }
    pthread_cond_broadcast(&settled);
    pthread_mutex_unlock(&mutex);
}

/* Starts a load of the file's image, once that is settled. If there is none, `blank` is registered
 * for this thread to open; that may be NULL. */
static lw_status join(const request *load, lw_image *blank, lw_image **joined)
{
    pthread_mutex_lock(&mutex);
    lw_image *image = look_up(&load->file);
    while (image && image->in_flux && !pthread_equal(image->changer, pthread_self())) {
        pthread_cond_wait(&settled, &mutex);
        image = look_up(&load->file);
    }
    bool recursive = image && image->in_flux;
    if (!image && blank) {
        image = blank;
        image->next = images;
        images = image;
        begin_change(image);
    }
    if (image && !recursive)
        image->loads++;
    pthread_mutex_unlock(&mutex);

    *joined = recursive ? NULL : image;
    if (recursive)
        return lw_fail(load->failure, LW_BUSY, "%s cannot be loaded from its own initialiser",
                       load->path);
    return LW_OK;
}

static lw_image *create_image(const request *load, const lw_elf *file)
{
    lw_image *image = calloc(1, sizeof *image);
    if (!image)
        return NULL;
    image->file = load->file;
    image->opens_on_lane = !lw_rxpa_exports_manifest(file);
    lw_factory_init(&image->factory);
    return image;
}

static void free_image(lw_image *image)
{
    for (size_t i = 0; i < image->info.proc_count; i++)
        lw_entry_destroy(image->entries[i]);
    free(image->entries);
    lw_names_free(&image->names);
    lw_factory_destroy(&image->factory);
    free((void *)image->info.path);
    free(image);
}

static lw_status fill_image(lw_image *image, const request *load, const lw_elf *file)
{
    image->info.path = realpath(load->path, NULL);
    if (!image->info.path)
        return lw_fail(load->failure, errno == ENOMEM ? LW_NO_MEMORY : LW_UNREADABLE,
                       "cannot resolve %s: %s", load->path, strerror(errno));
    lw_status status = lw_rxpa_open(image, file, load->failure);
    if (status != LW_OK) {
        lw_object_close(&image->object);
        return status;
    }
    lw_overrides_aim(load->overrides, lw_file_name(load->path), &image->names);
    for (size_t i = 0; i < image->info.proc_count; i++) {
        lw_entry *entry = image->entries[i];
        lw_entry_decide(entry, lw_manifest_claim(&image->manifest, entry->info.name),
                        lw_override_for(load->overrides, entry));
    }
    return LW_OK;
}

/* Opens the file, unless another thread gets there first. */
static lw_status open_image(const request *load, const lw_elf *file, lw_image **image)
{
    lw_image *blank = create_image(load, file);
    lw_status status = blank ? lw_gate_enter(gate_of(blank)) : LW_NO_MEMORY;
    if (status == LW_OK) {
        status = join(load, blank, image);
        if (*image == blank) {
            status = fill_image(blank, load, file);
            end_change(blank, status == LW_OK);
        }
        lw_gate_leave(gate_of(blank));
    } else {
        lw_fail_plainly(load->failure, status, load->path);
    }
    if (status != LW_OK)
        *image = NULL;
    if (blank && *image != blank)
        free_image(blank);
    return status;
}

static lw_status read_and_open(const request *load, lw_image **image)
{
    lw_elf file;
    lw_status status = lw_elf_open(&file, load->path, load->failure);
    if (status == LW_OK)
        status = lw_rxpa_vet(&file, load->path, load->failure);
    if (status == LW_OK)
        status = open_image(load, &file, image);
    lw_elf_close(&file);
    return status;
}

static lw_status check_suits(const lw_image *image, const request *load)
{
    const struct stat *then = &image->file;
    if (then->st_size != load->file.st_size || then->st_mtim.tv_sec != load->file.st_mtim.tv_sec ||
        then->st_mtim.tv_nsec != load->file.st_mtim.tv_nsec)
        return lw_fail(load->failure, LW_FILE_CHANGED,
                       "%s was changed in place while it was mapped; replace it with a new file, "
                       "or restart the process",
                       load->path);

    lw_overrides_aim(load->overrides, lw_file_name(load->path), &image->names);
    for (size_t i = 0; i < image->info.proc_count; i++) {
        const lw_entry *entry = image->entries[i];
        if (!lw_entry_suits(entry, lw_override_for(load->overrides, entry)))
            return lw_fail(load->failure, LW_POLICY_CONFLICT,
                           "%s is already loaded with %s as %s (%s); a plugin's policy is fixed "
                           "at its first load in the process",
                           load->path, entry->info.name, lw_policy_name(entry->info.policy),
                           entry->info.reason);
    }
    return LW_OK;
}

lw_status lw_image_acquire(const char *path, lw_overrides *overrides, lw_image **image,
                           lw_failure *failure)
{
    request load = {.path = path, .overrides = overrides, .failure = failure};
    *image = NULL;
    if (stat(path, &load.file) != 0)
        return lw_fail(failure, LW_UNREADABLE, "cannot read %s: %s", path, strerror(errno));
    lw_status status = join(&load, NULL, image);
    if (status == LW_OK && !*image)
        status = read_and_open(&load, image);
    if (!*image)
        return status;
    status = check_suits(*image, &load);
    if (status != LW_OK) {
        lw_image_release(*image, false);
        *image = NULL;
    }
    return status;
}

/* Ends a load, unless it is the last hope of an image that was never kept. If it is and
 * `may_close`, the image is marked for this thread to close. */
static bool leave(lw_image *image, bool succeeded, bool may_close)
{
    pthread_mutex_lock(&mutex);
    image->kept |= succeeded;
    bool left = image->kept || image->loads > 1;
    if (left)
        image->loads--;
    else if (may_close)
        begin_change(image);
    pthread_mutex_unlock(&mutex);
    return left;
}

void lw_image_release(lw_image *image, bool succeeded)
{
    if (leave(image, succeeded, false))
        return;
    /* If the lane cannot be had for its destructors, the image has to stay. */
    const lw_gate *gate = gate_of(image);
    bool entered = lw_gate_enter(gate) == LW_OK;
    if (!leave(image, !entered, true)) {
        lw_object_close(&image->object);
        end_change(image, false);
        free_image(image);
    }
    if (entered)
        lw_gate_leave(gate);
}
