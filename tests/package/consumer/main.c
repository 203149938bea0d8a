/* A host that knows only the installed library. Given the numbers plugin, it prints 42. */
#include <laneway/laneway.h>

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    lw_vm *vm;
    if (argc != 2 || lw_vm_create(NULL, &vm) != LW_OK)
        return 2;
    lw_value *value = lw_value_create(vm);
    lw_set_int(value, 42);
    lw_status status = lw_load(vm, argv[1], NULL, NULL);
    if (status == LW_OK)
        status = lw_call(lw_find(vm, "numbers.gcd"), 2, (lw_value *[]){value, value}, value);
    if (status == LW_OK)
        printf("%" PRId64 "\n", lw_get_int(value));
    else
        fprintf(stderr, "%s\n", lw_vm_error(vm));
    lw_vm_destroy(vm);
    return status != LW_OK;
}
