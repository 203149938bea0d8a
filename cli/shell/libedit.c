#include "cli/shell/libedit.h"

#include "stress/calls/installed.h"

#include <dlfcn.h>

const libedit_table *libedit;

bool libedit_load(problem *why)
{
    char path[PATH_MAX];
    void *module = dlopen(installed_file("editing.so", path), RTLD_NOW | RTLD_LOCAL);
    libedit = module ? dlsym(module, "laneway_libedit") : NULL;
    return libedit || problem_set(why, PROBLEM_SYSTEM, "cannot edit lines: %s", dlerror());
}
