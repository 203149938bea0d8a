/* Opening and closing images. That is done inside the image's own turnstile, so only other loads of
 * that one file wait. A thread that needs a lane for it takes the lane first. */
#include "runtime/image.h"

#include "platform/copies.h"
#include "platform/memory.h"
#include "runtime/chores.h"
#include "runtime/plugin.h"
#include "runtime/private/private.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Changes under way in all threads, and in this one. A fork during another thread's leaves the
 * child's dynamic loader half changed, and then no file can be opened or closed. */
static atomic_size_t changes;
static LW_THREAD_LOCAL size_t own_changes;
static bool loader_is_torn;

/* What a thread has taken in order to open or close an image. */
typedef struct change {
    lw_frame *frame;
    lw_factory *factory; /* whose turnstile it is in */
    int cancellation;    /* the thread's own setting */
} change;

static void recover_from_fork(void)
{
    loader_is_torn |= changes > own_changes;
}

static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, recover_from_fork);
}

static lw_status begin_change(change *begun, lw_image *image, bool on_lane)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    lw_status status = loader_is_torn ? LW_FORKED
                       : on_lane ? lw_lane_visit(image->identity.lane, NULL, "(loading a plugin)")
                                 : LW_OK;
    if (status != LW_OK)
        return status;
    begun->frame = on_lane ? lw_top : NULL;
    status = lw_turnstile_enter(&image->factory.turnstile);
    if (status == LW_OK) {
        begun->factory = &image->factory;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &begun->cancellation);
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
        pthread_setcancelstate(begun->cancellation, &(int){0});
    }
    lw_factory_leave(&begun->factory);
    lw_unwind_frame(&begun->frame);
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

/* Undoes as much of `fill` as has been done. */
static void empty(lw_image *image)
{
    lw_factory_sweep(&image->factory);
    image->factory.hooks = (lw_session_hooks){0};
    if (image->object.handle)
        (image->identity.owner ? unmap_copy : unmap_shared)(image);
    for (size_t i = 0; i < image->info.proc_count; i++)
        lw_entry_destroy(image->entries[i]);
    lw_free(image->entries);
    image->entries = NULL;
    image->capacity = 0;
    lw_names_free(&image->names);
    lw_classes_free(&image->classes);
    image->say_exit = NULL;
    lw_free(image->sharing);
    image->sharing = NULL;
    lw_free(image->info.path);
    image->info = (lw_plugin_info){0};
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

static lw_status map_file(lw_image *image, const lw_request *load, const lw_elf *file)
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

static lw_status name_image(lw_image *image, const lw_request *load)
{
    /* A file in memory has no name but the one under /proc. */
    char resolved[PATH_MAX];
    const char *path = load->source->path;
    if (!load->source->linked && realpath(path, resolved))
        path = resolved;
    if (!load->source->linked && *path != '/')
        return lw_fail(load->failure, LW_UNREADABLE, "cannot resolve %s: %s", path,
                       strerror(errno));
    image->info.path = lw_copy_text(path);
    image->info.is_private = image->identity.owner != NULL;
    return image->info.path ? LW_OK : lw_fail_plainly(load->failure, LW_NO_MEMORY, path);
}

static lw_status fill(lw_image *image, const lw_request *load, const lw_abi *abi,
                      const lw_elf *file)
{
    lw_status status = name_image(image, load);
    if (status == LW_OK && !load->source->linked)
        status = map_file(image, load, file);
    if (status == LW_OK)
        status = abi->read(image, load->source, file, load->failure);
    if (status == LW_OK && image->sharing && image->factory.hooks.create)
        status = lw_fail(load->failure, LW_NOT_PRIVATE,
                         "%s cannot be private: its copies' session hooks would run at once, and "
                         "they share state (%s)",
                         image->info.path, image->sharing);
    if (status == LW_OK)
        status = lw_request_check_targets(load, image);
    for (size_t i = 0; status == LW_OK && i < image->info.proc_count; i++) {
        lw_entry *entry = image->entries[i];
        lw_entry_override(entry, lw_override_for(load->overrides, entry), image->sharing);
        image->overridden |= entry->info.overridden;
    }
    return status;
}

static void free_words(char *const *words)
{
    lw_free(*words);
}

/* Opens the image, unless another thread gets there first. */
static lw_status open_image(lw_image *image, const lw_request *load)
{
    const lw_source *source = load->source;
    LW_CLEANUP(lw_elf_close) lw_elf file = {0};
    lw_status status = source->linked ? LW_OK : lw_elf_open(&file, source->path, load->failure);
    if (status != LW_OK)
        return status;
    const lw_abi *abi = lw_abi_of(source, &file);
    status = abi->vet(source, &file, load->failure);
    LW_CLEANUP(free_words) char *sharing = NULL;
    if (status == LW_OK && image->identity.owner)
        status = lw_private_survey(&file, source->path, &sharing, load->failure);
    if (status != LW_OK)
        return status;

    /* A named lane, like the lane that a copy is kept on, guards what other plugins use too. */
    lw_lane *lane = image->identity.owner && !sharing ? NULL : image->identity.lane;
    bool on_lane =
        lane && (lane != &lw_process_lane || sharing || abi->opens_on_lane(source, &file));
    LW_CLEANUP(end_change) change begun = {0};
    status = begin_change(&begun, image, on_lane);
    if (status != LW_OK)
        return lw_fail_plainly(load->failure, status, source->path);
    if (image->is_open)
        return LW_OK;
    empty(image); /* an exception may have cut an earlier try short */
    image->lane = lane;
    image->opens_on_lane = on_lane;
    image->sharing = sharing;
    sharing = NULL;
    status = fill(image, load, abi, &file);
    if (status != LW_OK)
        empty(image);
    image->is_open = status == LW_OK;
    return status;
}

/* Whether the loader has the image's code, or is about to be given it. */
static bool may_be_mapped(const lw_image *image)
{
    uint64_t remains = image->remains;
    return remains ? lw_loader_has(remains) : image->fingerprint.hash != 0;
}

static lw_status refuse_overwritten(const lw_image *image, const lw_request *load)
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

/* Holds the image, and refuses it if its file has been overwritten. */
static lw_status join(const lw_request *load, lw_image **image)
{
    if (*image)
        lw_registry_hold(*image);
    for (;;) {
        if (!*image && !(*image = lw_registry_join(&load->identity))) {
            lw_fail_plainly(load->failure, LW_NO_MEMORY, load->source->path);
            return LW_NO_MEMORY;
        }
        if (!is_overwritten(*image, &load->identity, load->source->path))
            return LW_OK;
        if (may_be_mapped(*image))
            return refuse_overwritten(*image, load);
        /* It is only a record, of a file that may since have given its inode to this one. */
        lw_registry_forget(*image);
        lw_image_release(*image, false);
        *image = NULL;
    }
}

lw_status lw_image_acquire(const lw_request *load, lw_image **image)
{
    lw_status status = join(load, image);
    if (status == LW_OK)
        status = lw_request_check_identity(load, *image);
    if (status == LW_OK && !(*image)->is_open)
        status = open_image(*image, load);
    return status == LW_OK ? lw_request_check_procedures(load, *image) : status;
}

lw_status lw_image_check_twin(const lw_request *load, lw_image *twin)
{
    return is_overwritten(twin, &load->identity, load->source->path)
               ? refuse_overwritten(twin, load)
               : lw_request_check_identity(load, twin);
}

/* A C++ host may destroy a VM as the plugin's exception passes, and the exception's type and
 * destructor are in the plugin. Only that thread can tell when it is over. */
static bool must_outlast_exception(lw_image *image)
{
    if (!image->thrower || image->thrower == lw_top->caller)
        image->thrower = lw_object_may_be_throwing(&image->object) ? lw_top->caller : NULL;
    return image->thrower != NULL;
}

/* Closes the image, unless another load has joined meanwhile. */
static lw_status close_image(lw_image *image)
{
    LW_CLEANUP(end_change) change begun = {0};
    lw_status status =
        lw_is_in_loader() ? LW_DEADLOCK : begin_change(&begun, image, image->opens_on_lane);
    if (status == LW_OK && must_outlast_exception(image))
        status = LW_BUSY;
    if (status == LW_OK && lw_registry_shut(image))
        empty(image);
    return status;
}

static void close_later(lw_chore *closing)
{
    lw_image_release(LW_CONTAINER(closing, lw_image, closing), false);
}

void lw_image_release(lw_image *image, bool keep)
{
    while (!lw_registry_leave(image, keep)) {
        lw_status status = close_image(image);
        keep = status == LW_FORKED;
        if (status != LW_OK && !keep) {
            /* It keeps this hold, so no other release comes this far meanwhile. */
            image->closing = (lw_chore){.run = close_later};
            lw_chore_orphan(&image->closing);
            return;
        }
    }
}
