/* The `laneway` program. The rest of it is a module, so that its libraries stay out of the global
 * scope. There, zlib's `crc32` or libedit's `history` would replace a plugin's own, and would hide
 * a library that a plugin has forgotten to link. */
#include "cli/command.h"
#include "stress/catalogue/installed.h"

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    char path[PATH_MAX];
    void *module = dlopen(installed_file("command.so", path), RTLD_LAZY | RTLD_LOCAL);
    int (*run)(int, char **) = module ? dlsym(module, "command_main") : NULL;
    if (run)
        return run(argc, argv);
    fprintf(stderr, "laneway: %s\n", dlerror());
    return EXIT_TROUBLE;
}
