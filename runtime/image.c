/* The process-wide registry of images.
 *
 * Its mutex is never held across plugin code. An image is opened and closed inside its own
 * turnstile, so only other loads of that one file wait. A thread that needs the lane for that takes
 * the lane first. */
#include "runtime/image.h"

#include "platform/copies.h"
#include "platform/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static lw_image *images;

/* Changes under way in all threads, and in this one. A fork during another thread's leaves the
 * child's dynamic loader half changed, and then no file can be opened or closed. */
static atomic_size_t changes;
static LW_THREAD_LOCAL size_t own_changes;
static bool loader_is_torn;

/* What a load asks for. */
typedef struct request {
    const lw_source *source;
    const char *path;
    struct stat file;
    lw_overrides *overrides;
    lw_failure *failure;
} request;

/* What a thread has taken in order to open or close an image. */
typedef struct change {
    lw_frame *frame;
    lw_factory *factory; /* whose turnstile it is in */
} change;

const char *lw_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static void recover_from_fork(void)
{
    loader_is_torn |= changes > own_changes;
    unlock();
}

static void hold_across_forks(void)
{
    pthread_atfork(lock, unlock, recover_from_fork);
}

static bool has_file(uint64_t device, uint64_t inode)
{
    lock();
    const lw_image *image = images;
    while (image && (image->file.st_ino != inode || image->file.st_dev != device))
        image = image->next;
    unlock();
    return image != NULL;
}

static lw_image **link_to(const struct stat *file, const void *linked, const char *declarations)
{
    lw_image **link = &images;
    while (*link && ((*link)->file.st_ino != file->st_ino || (*link)->file.st_dev != file->st_dev ||
                     (*link)->linked != linked || strcmp((*link)->declarations, declarations) != 0))
        link = &(*link)->next;
    return link;
}

/* Starts a load of the image, which is registered if it is new. NULL if memory is short. */
static lw_image *join(const request *load)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_across_forks);
    const char *declarations = load->source->declarations ? load->source->declarations : "";
    lock();
    lw_image **link = link_to(&load->file, load->source->linked, declarations);
    if (!*link && (*link = lw_allocate_zeroed(1, sizeof **link + strlen(declarations) + 1))) {
        (*link)->file = load->file;
        (*link)->linked = load->source->linked;
        stpcpy((*link)->declarations, declarations);
    }
    lw_image *image = *link;
    if (image)
        image->loads++;
    unlock();
    return image;
}

bool lw_image_add(lw_image *image, lw_entry *entry)
{
    if (entry && image->info.proc_count == image->capacity) {
        size_t capacity = 2 * image->capacity + 16;
        lw_entry **entries = lw_allocate(capacity * sizeof *entries);
        if (!entries) {
            lw_entry_destroy(entry);
            return false;
        }
        if (image->entries)
            memcpy(entries, image->entries, image->capacity * sizeof *entries);
        lw_free(image->entries);
        image->entries = entries;
        image->capacity = capacity;
    }
    if (!entry)
        return false;
    entry->ordinal = image->info.proc_count++;
    image->entries[entry->ordinal] = entry;
    return lw_names_add(&image->names, entry->info.name, entry);
}

static lw_status begin_change(change *begun, lw_image *image, bool on_lane)
{
    static lw_gate lane = {.adapter = LW_ON_LANE, .name = "(loading a plugin)"};
    lw_status status = loader_is_torn ? LW_FORKED : on_lane ? lw_gate_enter(&lane) : LW_OK;
    if (status != LW_OK)
        return status;
    begun->frame = on_lane ? lw_top : NULL;
    status = lw_turnstile_enter(&image->factory.turnstile);
    if (status == LW_OK) {
        begun->factory = &image->factory;
        own_changes++;
        changes++;
    }
    return status;
}

static void end_change(const change *begun)
{
    if (begun->factory) {
        changes--;
        own_changes--;
    }
    lw_factory_leave(&begun->factory);
    lw_unwind_frame(&begun->frame);
}

/* Undoes as much of `fill` as has been done. */
static void empty(lw_image *image)
{
    lw_factory_sweep(&image->factory);
    image->factory.hooks = (lw_session_hooks){0};
    lw_object_close(&image->object);
    for (size_t i = 0; i < image->info.proc_count; i++)
        lw_entry_destroy(image->entries[i]);
    lw_free(image->entries);
    image->entries = NULL;
    image->capacity = 0;
    lw_names_free(&image->names);
    lw_classes_free(&image->classes);
    image->say_exit = NULL;
    lw_free(image->info.path);
    image->info = (lw_plugin_info){0};
}

static lw_status map_file(lw_image *image, const request *load)
{
    /* A file in memory has no name but the one under /proc. */
    char resolved[PATH_MAX];
    const char *path = realpath(load->path, resolved) ? resolved : load->path;
    if (*path != '/')
        return lw_fail(load->failure, LW_UNREADABLE, "cannot resolve %s: %s", load->path,
                       strerror(errno));
    /* The plugin has one copy of the helper table, and the other Laneway has a lane of its own. */
    if (lw_other_copy_has_file(has_file, load->file.st_dev, load->file.st_ino))
        return lw_fail(
            load->failure, LW_OTHER_COPY,
            "%s is loaded by another copy of Laneway in this process; link all its parts "
            "with the one shared library",
            path);
    image->info.path = lw_copy_text(path);
    return image->info.path ? lw_object_open(&image->object, path, load->failure) : LW_OK;
}

static lw_status fill(lw_image *image, const request *load, const lw_abi *abi, const lw_elf *file)
{
    lw_status status = LW_OK;
    if (image->linked)
        image->info.path = lw_copy_text(load->path);
    else
        status = map_file(image, load);
    if (status == LW_OK)
        status = image->info.path ? abi->read(image, load->source, file, load->failure)
                                  : lw_fail_plainly(load->failure, LW_NO_MEMORY, load->path);
    if (status != LW_OK)
        return status;

    lw_overrides_aim(load->overrides, lw_file_name(load->path), &image->names);
    for (size_t i = 0; i < image->info.proc_count; i++)
        lw_entry_override(image->entries[i], lw_override_for(load->overrides, image->entries[i]));
    return LW_OK;
}

/* Opens the image, unless another thread gets there first. */
static lw_status open_image(lw_image *image, const request *load)
{
    LW_CLEANUP(lw_elf_close) lw_elf file = {0};
    lw_status status = image->linked ? LW_OK : lw_elf_open(&file, load->path, load->failure);
    if (status != LW_OK)
        return status;
    const lw_abi *abi = lw_abi_of(load->source, &file);
    status = abi->vet(load->source, &file, load->failure);
    if (status != LW_OK)
        return status;

    bool on_lane = abi->opens_on_lane(load->source, &file);
    LW_CLEANUP(end_change) change begun = {0};
    status = begin_change(&begun, image, on_lane);
    if (status != LW_OK)
        return lw_fail_plainly(load->failure, status, load->path);
    if (image->is_open)
        return LW_OK;
    empty(image); /* an exception may have cut an earlier try short */
    image->opens_on_lane = on_lane;
    status = fill(image, load, abi, &file);
    if (status != LW_OK)
        empty(image);
    image->is_open = status == LW_OK;
    return status;
}

lw_status lw_image_check_policies(const lw_image *image, const char *path, lw_overrides *overrides,
                                  lw_failure *failure)
{
    lw_overrides_aim(overrides, lw_file_name(path), &image->names);
    for (size_t i = 0; i < image->info.proc_count; i++) {
        const lw_entry *entry = image->entries[i];
        if (!lw_entry_suits(entry, lw_override_for(overrides, entry)))
            return lw_fail(failure, LW_POLICY_CONFLICT,
                           "%s is already loaded with %s as %s (%s); a plugin's policy is fixed "
                           "at its first load in the process",
                           path, entry->info.name, lw_policy_name(entry->info.policy),
                           entry->info.reason);
    }
    return LW_OK;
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
    return lw_image_check_policies(image, load->path, load->overrides, load->failure);
}

lw_status lw_image_acquire(const lw_source *source, lw_overrides *overrides, lw_image **image,
                           lw_failure *failure)
{
    const char *path = source->path;
    request load = {.source = source, .path = path, .overrides = overrides, .failure = failure};
    if (lw_is_in_loader())
        return lw_fail(failure, LW_DEADLOCK,
                       "%s cannot be loaded from a constructor or a destructor, which holds the "
                       "dynamic loader's lock",
                       path);
    if (!source->linked && stat(path, &load.file) != 0)
        return lw_fail(failure, LW_UNREADABLE, "cannot read %s: %s", path, strerror(errno));
    *image = join(&load);
    if (!*image)
        return lw_fail_plainly(failure, LW_NO_MEMORY, path);
    lw_status status = (*image)->is_open ? LW_OK : open_image(*image, &load);
    return status == LW_OK ? check_suits(*image, &load) : status;
}

static bool is_unwanted(const lw_image *image)
{
    return image->loads == 1 && !image->kept;
}

/* Ends a load, unless the image must be closed first. */
static bool leave(lw_image *image, bool keep)
{
    lock();
    image->kept |= keep;
    bool unwanted = is_unwanted(image);
    bool left = !unwanted || !image->is_open;
    if (left)
        image->loads--;
    if (left && unwanted)
        *link_to(&image->file, image->linked, image->declarations) = image->next;
    unlock();
    if (left && unwanted)
        lw_free(image);
    return left;
}

/* Closes the image, unless another load has joined meanwhile. False if it could not even try. */
static bool close_image(lw_image *image)
{
    LW_CLEANUP(end_change) change begun = {0};
    if (begin_change(&begun, image, image->opens_on_lane) != LW_OK)
        return false;
    lock();
    bool unwanted = is_unwanted(image);
    if (unwanted)
        image->is_open = false;
    unlock();
    if (unwanted)
        empty(image);
    return true;
}

void lw_image_release(lw_image *image, bool keep)
{
    while (!leave(image, keep))
        keep = !close_image(image);
}
