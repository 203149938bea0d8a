#include "runtime/loading/registry.h"

#include "platform/memory.h"
#include "runtime/loading/image.h"

#include <pthread.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static lw_image *images;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static void hold_across_forks(void)
{
    pthread_atfork(lock, unlock, unlock);
}

void lw_identify_file(lw_identity *identity, const struct stat *file)
{
    identity->device = file->st_dev;
    identity->inode = file->st_ino;
    identity->size = file->st_size;
    identity->modified = file->st_mtim;
    identity->touched = file->st_ctim;
}

bool lw_is_same_file(const lw_identity *one, const lw_identity *other)
{
    return one->inode == other->inode && one->device == other->device &&
           one->linked == other->linked;
}

bool lw_is_same_plugin(const lw_identity *one, const lw_identity *other)
{
    return lw_is_same_file(one, other) && strcmp(one->declarations, other->declarations) == 0;
}

bool lw_was_changed(const lw_identity *then, const lw_identity *now)
{
    return lw_is_same_file(then, now) &&
           (then->size != now->size || then->modified.tv_sec != now->modified.tv_sec ||
            then->modified.tv_nsec != now->modified.tv_nsec);
}

bool lw_registry_has_file(uint64_t device, uint64_t inode)
{
    lock();
    const lw_image *image = images;
    while (image &&
           !lw_is_same_file(&image->identity, &(lw_identity){.device = device, .inode = inode}))
        image = image->next;
    unlock();
    return image != NULL;
}

static lw_image *create_image(const lw_identity *identity)
{
    lw_image *image = lw_allocate_zeroed(1, sizeof *image + strlen(identity->declarations) + 1);
    if (!image)
        return NULL;
    image->identity = *identity;
    image->identity.declarations = image->declarations;
    stpcpy(image->declarations, identity->declarations);
    return image;
}

/* The images of one file have its statics in common, and so must have its lane. */
static lw_image *find(const lw_identity *identity)
{
    lw_image *found = NULL;
    for (lw_image *image = images; image; image = image->next) {
        if (!lw_is_same_file(&image->identity, identity))
            continue;
        if (!image->holders && !image->is_open)
            image->identity.lane = identity->lane;
        if (image->identity.lane != identity->lane || lw_was_changed(&image->identity, identity))
            return image;
        if (lw_is_same_plugin(&image->identity, identity))
            found = image;
    }
    return found;
}

lw_image *lw_registry_join(const lw_identity *identity)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_across_forks);
    lock();
    lw_image *image = identity->owner ? NULL : find(identity);
    if (!image && (image = create_image(identity)) && !identity->owner) {
        image->next = images;
        images = image;
        image->listed = true;
    }
    if (image)
        image->holders++;
    unlock();
    return image;
}

void lw_registry_hold(lw_image *image)
{
    lock();
    image->holders++;
    unlock();
}

static bool is_unwanted(const lw_image *image)
{
    return image->holders == 1 && !image->kept;
}

static void unlist(lw_image *image)
{
    if (!image->listed)
        return;
    lw_image **link = &images;
    while (*link != image)
        link = &(*link)->next;
    *link = image->next;
    image->listed = false;
}

void lw_registry_forget(lw_image *image)
{
    lock();
    unlist(image);
    unlock();
}

bool lw_registry_leave(lw_image *image, bool keep)
{
    lock();
    image->kept |= keep;
    bool unwanted = is_unwanted(image);
    bool left = !unwanted || !image->is_open;
    bool gone = left && unwanted && !(image->listed && image->remains);
    if (left)
        image->holders--;
    if (gone)
        unlist(image);
    unlock();
    if (gone)
        lw_free(image);
    return left;
}

void lw_registry_forsake(lw_image *image)
{
    lock();
    image->kept = false;
    unlock();
}

bool lw_registry_shut(lw_image *image)
{
    lock();
    bool unwanted = is_unwanted(image);
    if (unwanted)
        image->is_open = false;
    unlock();
    return unwanted;
}
