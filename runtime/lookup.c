#include "runtime/lookup.h"

#include "platform/memory.h"
#include "runtime/loading/plugin.h"
#include "runtime/text.h"
#include "runtime/vm.h"

#include <string.h>

lw_plugin *lw_next_plugin(lw_vm *vm, const lw_plugin *plugin)
{
    return plugin ? plugin->newer : vm ? vm->oldest_plugin : NULL;
}

lw_proc *lw_plugin_find(lw_plugin *plugin, const char *name)
{
    if (!plugin)
        return NULL;
    lw_match match = {0};
    if (name)
        lw_names_search(&plugin->image->names, name, &match);
    const lw_entry *entry = lw_matched(&match);
    if (entry)
        return lw_plugin_proc(plugin, entry->ordinal);
    lw_fail(&plugin->vm->failure, match.ambiguous ? LW_AMBIGUOUS : LW_NOT_FOUND,
            match.ambiguous ? "%s has several procedures called %s but for letter case"
                            : "%s has no procedure called %s",
            plugin->image->info.path, name ? name : "(null)");
    return NULL;
}

lw_status lw_find_joined(lw_vm *vm, const char *const parts[static 4], lw_proc **proc)
{
    char brief[128];
    size_t size = strlen(parts[0]) + strlen(parts[1]) + strlen(parts[2]) + strlen(parts[3]) + 1;
    char *name = size <= sizeof brief ? brief : lw_allocate(size);
    *proc = NULL;
    if (!name)
        return LW_NO_MEMORY;
    stpcpy(stpcpy(stpcpy(stpcpy(name, parts[0]), parts[1]), parts[2]), parts[3]);
    lw_status status = lw_vm_search(vm, name, &(lw_match){0}, proc);
    if (name != brief)
        lw_free(name);
    return status == LW_NO_MEMORY ? status : LW_OK;
}

const lw_class *lw_next_mention(lw_mentions *mentions)
{
    const lw_class *class = mentions->is_past_host
                                ? NULL
                                : lw_classes_find(&mentions->vm->host_classes, mentions->name);
    mentions->is_past_host = true;
    while (!class) {
        const lw_plugin *next =
            mentions->plugin ? mentions->plugin->newer : mentions->vm->oldest_plugin;
        if (!next)
            break;
        mentions->plugin = next;
        class = lw_classes_find(&next->image->classes, mentions->name);
    }
    return class;
}

const lw_class_info *lw_declared_class(const lw_vm *vm, const char *name)
{
    lw_mentions mentions = {vm, .name = name};
    for (const lw_class *class; (class = lw_next_mention(&mentions));)
        if (class->is_declared)
            return &class->info;
    return NULL;
}

const lw_class_info *lw_find_class(lw_vm *vm, const char *name)
{
    const lw_class_info *info = vm && name ? lw_declared_class(vm, name) : NULL;
    if (vm && !info)
        lw_fail(&vm->failure, LW_NOT_FOUND, "no class or interface is called %s",
                name ? name : "(null)");
    return info;
}

const lw_class_info *lw_plugin_class(const lw_plugin *plugin, size_t index)
{
    const lw_classes *classes = plugin ? &plugin->image->classes : NULL;
    return classes && index < classes->count ? &classes->declared[index]->info : NULL;
}

bool lw_class_is(const lw_vm *vm, const char *name, const char *other)
{
    size_t length = strlen(other);
    if (lw_spells(other, length, name))
        return true;
    lw_mentions mentions = {vm, .name = name};
    for (const lw_class *class; (class = lw_next_mention(&mentions));)
        for (size_t i = 0; i < class->info.interface_count; i++)
            if (lw_spells(other, length, class->info.interfaces[i]))
                return true;
    return false;
}

bool lw_is_instance(const lw_vm *vm, const lw_value *value, const char *name)
{
    return vm && name && *name && lw_class_is(vm, lw_get_class(value), name);
}
