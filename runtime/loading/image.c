/* Opening and closing images. That is done inside the image's own turnstile, so only other loads of
 * that one file wait. A thread that needs a lane for it takes the lane first. */
#include "runtime/loading/image.h"

#include "platform/memory.h"
#include "runtime/chores.h"
#include "runtime/loading/mapping.h"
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
    if (!entry || !LW_MAKE_ROOM(image->entries, image->info.proc_count)) {
        lw_entry_destroy(entry);
        return false;
    }
    entry->ordinal = image->info.proc_count++;
    image->entries[entry->ordinal] = entry;
    return lw_names_add(&image->names, entry->info.name, entry);
}

/* Undoes as much of `fill` as has been done. */
static void empty(lw_image *image)
{
    lw_factory_sweep(&image->factory);
    image->factory.hooks = (lw_session_hooks){0};
    lw_image_unmap(image);
    for (size_t i = 0; i < image->info.proc_count; i++)
        lw_entry_destroy(image->entries[i]);
    lw_free(image->entries);
    image->entries = NULL;
    lw_names_free(&image->names);
    lw_classes_free(&image->classes);
    image->say_exit = NULL;
    lw_free(image->sharing);
    image->sharing = NULL;
    lw_free(image->info.path);
    image->info = (lw_plugin_info){0};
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
        status = lw_image_map(image, load, file);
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
        if (!lw_image_is_overwritten(*image, load))
            return LW_OK;
        if (lw_image_may_be_mapped(*image))
            return lw_image_refuse_overwritten(*image, load);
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
