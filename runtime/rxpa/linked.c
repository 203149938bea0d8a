#include "runtime/rxpa/linked.h"

#include "platform/copies.h"
#include "platform/memory.h"

#include <pthread.h>
#include <string.h>

/* For writers. A constructor has the dynamic loader's lock already, so that is never taken inside
 * this. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(lw_linked *) first;
static lw_linked *latest; /* to have registered */
static atomic_bool has_lost_some;

const lw_linked *lw_linked_first(void)
{
    return first;
}

bool lw_linked_are_whole(void)
{
    return !has_lost_some;
}

static bool is_called(const lw_linked *linked, const char *id, size_t length)
{
    return strncmp(linked->id, id, length) == 0 && !linked->id[length];
}

static _Atomic(lw_linked *) *link_to(const char *id, size_t length, lw_linked **found)
{
    _Atomic(lw_linked *) *link = &first;
    while ((*found = *link) && !is_called(*found, id, length))
        link = &(*found)->next;
    return link;
}

const lw_linked *lw_linked_find(const char *id)
{
    lw_linked *found = NULL;
    link_to(id, strlen(id), &found);
    return found;
}

/* Locks, and gives the provider, which may be new. NULL if memory is short. */
static lw_linked *begin(const char *id, size_t length)
{
    pthread_mutex_lock(&mutex);
    if (latest && is_called(latest, id, length))
        return latest;
    _Atomic(lw_linked *) *link = link_to(id, length, &latest);
    if (!latest && (latest = lw_allocate_for_good(sizeof *latest + 2 * length + sizeof "\0.a"))) {
        char *id_copy = (char *)(latest + 1);
        char *path = id_copy + length + 1;
        memcpy(id_copy, id, length);
        stpcpy(stpcpy(path, id_copy), ".a");
        latest->id = id_copy;
        latest->path = path;
        *link = latest;
    }
    return latest;
}

/* `code` is what was registered, or NULL. Closing its library would leave the records dangling, and
 * one provider may come from several libraries. */
static void end(bool succeeded, const void *code)
{
    pthread_mutex_unlock(&mutex);
    if (!succeeded)
        has_lost_some = true;
    else if (code)
        lw_keep_mapped(code);
}

void lw_linked_add(const char *id, const lw_record *record)
{
    lw_linked *linked =
        id ? begin(id, strlen(id)) : begin(record->name, strcspn(record->name, "."));
    bool is_stray = !id && record->kind != LW_RECORD_PROCEDURE;
    bool added = linked && lw_records_add(is_stray ? &linked->strays : &linked->records, record,
                                          lw_allocate_for_good);
    end(added,
        record->function ? (const void *)record->function : (const void *)record->initializer);
}

void rxpa_register_static_plugin_initializer(const char *id, void (*initializer)(void))
{
    if (id && initializer)
        lw_linked_add(id, &(lw_record){LW_RECORD_INITIALIZER, .initializer = initializer});
}

void rxpa_register_static_plugin_capability(const char *id, uint32_t capabilities)
{
    if (!id)
        return;
    lw_linked *linked = begin(id, strlen(id));
    rxpa_plugin_manifest_v1 *v1 = linked ? lw_allocate_for_good(sizeof *v1) : NULL;
    if (v1) {
        /* Claims that disagree are no claim. */
        bool disagrees = linked->v1 && linked->v1->capabilities != capabilities;
        *v1 = (rxpa_plugin_manifest_v1){sizeof *v1, 1, disagrees ? 0 : capabilities, linked->id};
        linked->v1 = v1;
    }
    end(v1 != NULL, NULL);
}

void rxpa_register_static_plugin_manifest_v2(const rxpa_plugin_manifest_v2 *manifest)
{
    if (!manifest ||
        manifest->struct_size < offsetof(rxpa_plugin_manifest_v2, procedure_capabilities) ||
        !manifest->plugin_id || !*manifest->plugin_id)
        return;
    lw_linked *linked = begin(manifest->plugin_id, strlen(manifest->plugin_id));
    rxpa_plugin_manifest_v2 *v2 = linked ? lw_allocate_for_good(sizeof *v2) : NULL;
    if (v2) {
        memcpy(v2, manifest,
               manifest->struct_size < sizeof *v2 ? manifest->struct_size : sizeof *v2);
        v2->plugin_id = linked->id;
        if (!linked->v2)
            linked->v2 = v2;
    }
    end(v2 != NULL, v2 ? v2->procedure_capabilities : NULL);
}
