#include "stress/catalogue/sanitizer.h"

#include "stress/catalogue/module.h"
#include "stress/count.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* clang leaves the runtime to the program, so its plugins name none and get gcc's. */
static const struct {
    const char *name, *entry, *stem, *usual_runtime;
} kinds[] = {{"thread", "__tsan_init", "libtsan.so", "libtsan.so.2"},
             {"address", "__asan_init", "libasan.so", "libasan.so.8"}};

static const char *name_starting(extent names, const char *prefix)
{
    const char *found = names.size ? memmem(names.bytes, names.size, prefix, strlen(prefix)) : NULL;
    return found && names.bytes[names.size - 1] == '\0' ? found : NULL;
}

static sanitizer missing_for(const char *path)
{
    sanitizer missing = {0};
    module file = module_open(path);
    extent names = module_names(&file);
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (!name_starting(names, kinds[i].entry) || dlsym(RTLD_DEFAULT, kinds[i].entry))
            continue;
        /* It is loaded before the sandbox closes, so the plugin may choose only its version. */
        const char *named = name_starting(names, kinds[i].stem);
        const char *version = named ? named + strlen(kinds[i].stem) : NULL;
        bool is_usable = version && !version[strspn(version, ".0123456789")];
        missing = (sanitizer){.plugin = path, .name = kinds[i].name};
        snprintf(missing.runtime, sizeof missing.runtime, "%s",
                 is_usable ? named : kinds[i].usual_runtime);
    }
    module_close(&file);
    return missing;
}

sanitizer sanitizer_missing(words paths)
{
    sanitizer missing = {0};
    for (size_t i = 0; i < paths.count && !missing.plugin; i++)
        missing = missing_for(paths.items[i]);
    return missing;
}

bool sanitizer_none_missing(words paths, problem *why)
{
    sanitizer missing = sanitizer_missing(paths);
    return !missing.plugin ||
           problem_set(why, PROBLEM_USAGE,
                       "%s was built with -fsanitize=%s, whose runtime must be in the process from "
                       "its start; use 'laneway check', or a laneway that was built the same way",
                       missing.plugin, missing.name);
}
