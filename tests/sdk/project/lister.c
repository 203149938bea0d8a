/* Prints each provider that is linked in, with its first procedure. */
#include <laneway/laneway.h>

#include <stdio.h>

static void print(void *vm, const char *id, const char *path)
{
    lw_plugin *plugin;
    if (path || lw_load_provider(vm, id, NULL, NULL, &plugin) != LW_OK)
        return;
    const lw_proc_info *first = lw_describe(lw_plugin_proc(plugin, 0));
    printf("%s %s %s\n", id, first->name, first->policy_name);
}

int main(void)
{
    lw_vm *vm;
    if (lw_vm_create(NULL, &vm) != LW_OK)
        return 1;
    lw_list_providers(NULL, print, vm);
    lw_vm_destroy(vm);
    return 0;
}
