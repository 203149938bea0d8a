#include "runtime/loading/plugin.h"

#include "platform/memory.h"
#include "runtime/vm.h"

#include <string.h>

enum { PAGE = 24 };

static size_t count_pages(const lw_image *image)
{
    return (image->info.proc_count + PAGE - 1) / PAGE;
}

static bool bind_page(lw_plugin *plugin, size_t page)
{
    lw_entry **entries = plugin->image->entries + page * PAGE;
    size_t left = plugin->image->info.proc_count - page * PAGE;
    size_t count = left < PAGE ? left : PAGE;
    lw_proc *procs = plugin->pages[page] = lw_allocate(count * sizeof *procs);
    for (size_t i = 0; procs && i < count; i++)
        lw_proc_bind(&procs[i], entries[i], plugin->vm, plugin->session);
    return procs != NULL;
}

static lw_plugin *create_plugin(lw_vm *vm, lw_image *image, lw_session *session, const char *path)
{
    size_t pages = count_pages(image);
    lw_plugin *plugin =
        lw_allocate_zeroed(1, sizeof *plugin + pages * sizeof(lw_proc *) + strlen(path) + 1);
    if (!plugin)
        return NULL;
    char *path_copy = (char *)(plugin->pages + pages);
    *plugin = (lw_plugin){vm, image, session, .older = vm->newest_plugin, .path = path_copy};
    stpcpy(path_copy, path);
    if (pages == 0 || bind_page(plugin, 0))
        return plugin;
    lw_free(plugin);
    return NULL;
}

lw_status lw_plugin_add(lw_vm *vm, lw_image *image, const char *path, lw_plugin **added)
{
    lw_session *session = NULL;
    lw_status status = lw_factory_make(&image->factory, &session);
    if (status != LW_OK)
        return lw_fail(&vm->failure, status, "cannot load %s: %s", path, lw_gate_error(status));
    lw_plugin *plugin = create_plugin(vm, image, session, path);
    if (!plugin) {
        lw_session_release(session);
        return lw_fail_plainly(&vm->failure, LW_NO_MEMORY, path);
    }
    *(plugin->older ? &plugin->older->newer : &vm->oldest_plugin) = plugin;
    vm->newest_plugin = plugin;
    lw_methods_forget(&vm->methods);
    lw_say_adopt(plugin);
    *added = plugin;
    return LW_OK;
}

void lw_plugin_remove(lw_plugin *plugin)
{
    lw_vm *vm = plugin->vm;
    *(plugin->older ? &plugin->older->newer : &vm->oldest_plugin) = plugin->newer;
    *(plugin->newer ? &plugin->newer->older : &vm->newest_plugin) = plugin->older;
    vm->removals++;
    lw_methods_forget(&vm->methods);
    for (size_t page = 0; page < count_pages(plugin->image); page++)
        lw_free(plugin->pages[page]);
    lw_session *session = plugin->session;
    lw_free(plugin);
    lw_session_release(session);
}

static lw_status unload(lw_plugin *plugin, bool unmap)
{
    if (!plugin)
        return LW_INVALID;
    if (lw_vm_is_misused(plugin->vm))
        return LW_MISUSE;
    const lw_proc *running = lw_vm_running(plugin->vm, plugin->image);
    if (running)
        return lw_fail(&plugin->vm->failure, LW_BUSY,
                       "%s cannot be unloaded while it is in a call of %s",
                       plugin->image->info.path, running->entry->info.name);
    if (unmap)
        lw_registry_forsake(plugin->image);
    lw_plugin_remove(plugin);
    return LW_OK;
}

lw_status lw_unload(lw_plugin *plugin)
{
    return unload(plugin, false);
}

lw_status lw_unmap(lw_plugin *plugin)
{
    return unload(plugin, true);
}

const lw_plugin_info *lw_plugin_describe(const lw_plugin *plugin)
{
    return plugin ? &plugin->image->info : NULL;
}

lw_proc *lw_plugin_proc(lw_plugin *plugin, size_t index)
{
    if (!plugin || index >= plugin->image->info.proc_count)
        return NULL;
    if (plugin->pages[index / PAGE] || bind_page(plugin, index / PAGE))
        return &plugin->pages[index / PAGE][index % PAGE];
    lw_fail_plainly(&plugin->vm->failure, LW_NO_MEMORY, plugin->image->entries[index]->info.name);
    return NULL;
}

static bool matches_anything(const lw_vm *vm, lw_override *override)
{
    lw_overrides alone = {override, 1};
    for (const lw_plugin *plugin = vm->oldest_plugin; plugin; plugin = plugin->newer) {
        lw_overrides_aim(&alone, plugin->path, &plugin->image->names);
        if (override->procedure || override->whole_plugin)
            return true;
    }
    return false;
}

lw_status lw_unmatched_targets(lw_vm *vm, const char *policy,
                               void (*report)(void *data, const char *target,
                                              bool from_environment),
                               void *data)
{
    if (!vm || !report)
        return LW_INVALID;
    lw_overrides overrides;
    lw_status status = lw_overrides_read(&overrides, policy, &vm->failure);
    for (size_t i = 0; status == LW_OK && i < overrides.count; i++)
        if (!matches_anything(vm, &overrides.items[i]))
            report(data, overrides.items[i].target, overrides.items[i].from_environment);
    lw_free(overrides.items);
    return status;
}
