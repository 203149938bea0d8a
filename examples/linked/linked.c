/* A host with a provider linked in. It loads by id, so without the archive the same code would find
 * providers/greeting.rxplugin beside the program.
 *
 *     linked [NAME]
 */
#include <laneway/laneway.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool greet(lw_vm *vm, const char *name)
{
    lw_provider_options wanted = {.size = sizeof wanted,
                                  .procedure = "greeting.hello",
                                  .returns = ".string",
                                  .arguments = "name=.string"};
    if (lw_load_provider(vm, "greeting", &wanted, NULL, NULL) != LW_OK)
        return false;
    lw_value *argument = lw_value_create(vm);
    lw_value *greeting = lw_value_create(vm);
    if (!greeting || lw_set_string(argument, name) != LW_OK ||
        lw_call(lw_find(vm, wanted.procedure), 1, &argument, greeting) != LW_OK)
        return false;
    puts(lw_get_string(greeting));
    return true;
}

int main(int argc, char **argv)
{
    lw_vm *vm;
    lw_status status = lw_vm_create(NULL, &vm);
    if (status != LW_OK) {
        fprintf(stderr, "linked: %s\n", lw_status_text(status));
        return EXIT_FAILURE;
    }
    bool done = greet(vm, argc > 1 ? argv[1] : "world");
    if (!done)
        fprintf(stderr, "linked: %s\n", lw_vm_error(vm));
    lw_vm_destroy(vm);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
