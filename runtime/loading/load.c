/* Loading plugins into a VM, as a transaction. */
#include "runtime/loading/load.h"

#include "platform/memory.h"
#include "runtime/loading/mapping.h"
#include "runtime/vm.h"

#include <pthread.h>
#include <string.h>

/* One file's part in a transaction. */
typedef struct step {
    lw_image *image;
    lw_plugin *plugin;
    bool is_new; /* to the VM */
} step;

typedef struct transaction {
    step *steps;
    size_t count;
    lw_overrides overrides;
    lw_status status; /* LW_BUSY until it is known */
    int cancellation; /* the thread's own setting */
} transaction;

static lw_status check_expected(const lw_plugin_info *info, const lw_load_options *options,
                                lw_failure *failure)
{
    if (options->id && !info->id)
        return lw_fail(failure, LW_WRONG_PLUGIN,
                       "%s should have the id %s, but has no valid manifest", info->path,
                       options->id);
    if (options->id && strcmp(options->id, info->id) != 0)
        return lw_fail(failure, LW_WRONG_PLUGIN, "%s has the id %s, not %s", info->path, info->id,
                       options->id);
    if (options->manifest_version && !info->id)
        return lw_fail(failure, LW_WRONG_PLUGIN,
                       "%s should have a manifest of version %d, but has no valid one", info->path,
                       options->manifest_version);
    if (options->manifest_version && options->manifest_version != info->manifest_version)
        return lw_fail(failure, LW_WRONG_PLUGIN, "%s has a manifest of version %d, not %d",
                       info->path, info->manifest_version, options->manifest_version);
    return LW_OK;
}

lw_status lw_plugin_check(const lw_plugin *plugin, const lw_load_options *options)
{
    lw_failure *failure = &plugin->vm->failure;
    lw_overrides overrides;
    lw_status status = lw_overrides_read(&overrides, options->policy, failure);
    if (status == LW_OK && options->policy) {
        lw_request load = {&(lw_source){.path = plugin->path}, &overrides, failure,
                           plugin->image->identity};
        lw_request_aim(&load, plugin->vm);
        status = lw_request_check_identity(&load, plugin->image);
        if (status == LW_OK)
            status = lw_request_check_procedures(&load, plugin->image);
    }
    lw_free(overrides.items);
    return status == LW_OK ? check_expected(&plugin->image->info, options, failure) : status;
}

static bool have_a_name_in_common(const lw_image *one, const lw_image *other)
{
    for (size_t i = 0; i < one->info.proc_count; i++)
        if (lw_names_contain(&other->names, one->entries[i]->info.name))
            return true;
    return false;
}

/* The older plugin's names would win, and so a rebuilt file would seem to load and do nothing. */
static lw_status check_not_replaced(lw_vm *vm, const lw_image *image, const char *path)
{
    for (const lw_plugin *plugin = vm->newest_plugin; plugin; plugin = plugin->older) {
        const lw_image *old = plugin->image;
        bool same_place =
            strcmp(plugin->path, path) == 0 || strcmp(old->info.path, image->info.path) == 0;
        if (same_place && !lw_is_same_file(&old->identity, &image->identity) &&
            have_a_name_in_common(image, old))
            return lw_fail(
                &vm->failure, LW_FILE_CHANGED,
                "%s has been replaced since this VM loaded it; unload the old plugin first", path);
    }
    return LW_OK;
}

/* A copy does not keep its file in being, so that file's inode may have gone to another. */
static bool came_from(const lw_image *image, const lw_identity *identity)
{
    struct stat file;
    return lw_is_same_file(&image->identity, identity) &&
           (!image->identity.owner ||
            (stat(image->info.path, &file) == 0 && file.st_ino == identity->inode));
}

lw_plugin *lw_plugin_of_file(const lw_vm *vm, const lw_identity *identity)
{
    lw_plugin *plugin = vm->newest_plugin;
    while (plugin && !came_from(plugin->image, identity))
        plugin = plugin->older;
    return plugin;
}

static lw_plugin *find_plugin(const lw_vm *vm, const lw_identity *identity)
{
    lw_plugin *plugin = vm->newest_plugin;
    while (plugin && !(lw_is_same_plugin(&plugin->image->identity, identity) &&
                       came_from(plugin->image, identity)))
        plugin = plugin->older;
    return plugin;
}

/* A twin is the VM's image of the same file, with other declarations. */
static lw_status check_twin(const lw_request *load, lw_image *twin)
{
    return lw_image_is_overwritten(twin, load) ? lw_image_refuse_overwritten(twin, load)
                                               : lw_request_check_identity(load, twin);
}

/* Holds the VM's image of the source, or else one with the same statics as any twin that it has. */
static lw_status acquire(const lw_vm *vm, lw_request *load, lw_image **image)
{
    const lw_plugin *loaded = find_plugin(vm, &load->identity);
    const lw_plugin *twin = loaded ? NULL : lw_plugin_of_file(vm, &load->identity);
    lw_status status = twin ? check_twin(load, twin->image) : LW_OK;
    if (twin)
        load->identity.owner = twin->image->identity.owner;
    *image = loaded ? loaded->image : NULL;
    return status == LW_OK ? lw_image_acquire(load, image) : status;
}

static lw_status take_step(lw_vm *vm, lw_source source, const lw_load_options *options,
                           lw_overrides *overrides, step *taken)
{
    if (!source.path || !*source.path)
        return lw_fail(&vm->failure, LW_INVALID, "the plugin's path is missing or empty");
    if (lw_is_in_loader())
        return lw_fail(&vm->failure, LW_DEADLOCK,
                       "%s cannot be loaded from a constructor or a destructor, which holds the "
                       "dynamic loader's lock",
                       source.path);
    char located[PATH_MAX];
    lw_request load = {&source, overrides, .failure = &vm->failure};
    lw_status status = lw_source_locate(&source, located, &vm->failure);
    if (status == LW_OK)
        status = lw_request_identify(&load);
    if (status != LW_OK)
        return status;
    lw_request_aim(&load, vm);

    status = acquire(vm, &load, &taken->image);
    if (status == LW_OK)
        status = check_expected(&taken->image->info, options, &vm->failure);
    if (status == LW_OK && source.judge)
        status = source.judge(taken->image, source.judge_data, &vm->failure);
    /* While this thread waited, the VM may have been used by a wait hook or an initialiser. */
    if (status != LW_OK || (taken->plugin = find_plugin(vm, &load.identity)))
        return status;
    status = check_not_replaced(vm, taken->image, source.path);
    if (status == LW_OK)
        status = lw_plugin_add(vm, taken->image, source.path, &taken->plugin);
    taken->is_new = status == LW_OK;
    return status;
}

/* A rollback goes in the order of any teardown: sessions, then code, each newest first. An
 * exception that is on its way out of a plugin needs that plugin's code to stay. */
static void end_transaction(transaction *load)
{
    for (size_t i = load->count; i-- > 0;)
        if (load->status != LW_OK && load->steps[i].is_new)
            lw_plugin_remove(load->steps[i].plugin);
    for (size_t i = load->count; i-- > 0;) {
        lw_image *image = load->steps[i].image;
        if (image)
            lw_image_release(image, load->status == LW_BUSY ||
                                        (load->status == LW_OK && !image->identity.owner));
    }
    lw_free(load->overrides.items);
    lw_free(load->steps);
    pthread_setcancelstate(load->cancellation, &load->cancellation);
}

/* Loads a source that is like `each` from every path. */
static lw_status load_all(lw_vm *vm, size_t count, const char *const *paths, lw_source each,
                          const lw_load_options *options, lw_plugin **plugins)
{
    static const lw_load_options defaults;
    if (!options)
        options = &defaults;
    for (size_t i = 0; plugins && i < count; i++)
        plugins[i] = NULL;
    if (!vm)
        return LW_INVALID;
    if (lw_vm_is_misused(vm))
        return LW_MISUSE;
    if ((!paths && count) || !LW_IS_WHOLE(options))
        return lw_fail_plainly(&vm->failure, LW_INVALID, "cannot load");
    step *steps = lw_allocate_zeroed(count ? count : 1, sizeof *steps);
    if (!steps)
        return lw_fail_plainly(&vm->failure, LW_NO_MEMORY, "cannot load");

    LW_CLEANUP(end_transaction) transaction load = {steps, count, .status = LW_BUSY};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &load.cancellation);
    lw_status status = lw_overrides_read(&load.overrides, options->policy, &vm->failure);
    for (size_t i = 0; status == LW_OK && i < count; i++) {
        each.path = paths[i];
        status = take_step(vm, each, options, &load.overrides, &steps[i]);
    }
    for (size_t i = 0; status == LW_OK && plugins && i < count; i++)
        plugins[i] = steps[i].plugin;
    load.status = status;
    return status;
}

lw_status lw_load_source(lw_vm *vm, const lw_source *source, const lw_load_options *options,
                         lw_plugin **plugin)
{
    return load_all(vm, 1, &source->path, *source, options, plugin);
}

lw_status lw_load_all(lw_vm *vm, size_t count, const char *const *paths,
                      const lw_load_options *options, lw_plugin **plugins)
{
    lw_source each = {.declarations =
                          options && LW_IS_WHOLE(options) ? options->declarations : NULL};
    return load_all(vm, count, paths, each, options, plugins);
}

lw_status lw_load(lw_vm *vm, const char *path, const lw_load_options *options, lw_plugin **plugin)
{
    return lw_load_all(vm, 1, &path, options, plugin);
}
