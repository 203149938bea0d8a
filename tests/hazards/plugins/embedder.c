/* A module with a copy of Laneway linked into it. */
#include <laneway/laneway.h>

__attribute__((visibility("default"))) lw_status embedder_load(const char *path);

lw_status embedder_load(const char *path)
{
    lw_vm *vm;
    lw_status status = lw_vm_create(NULL, &vm);
    if (status == LW_OK)
        status = lw_load(vm, path, NULL, NULL);
    lw_vm_destroy(vm);
    return status;
}
