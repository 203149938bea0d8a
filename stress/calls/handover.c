/* The file holds the policy and then, if there are any, the declarations, each with its NUL. */
#include "stress/calls/handover.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool put(int descriptor, const char *text)
{
    return dprintf(descriptor, "%s%c", text, '\0') > 0;
}

int handover_give(const lw_load_options *options)
{
    int descriptor = memfd_create("options", 0);
    if (descriptor < 0 || (put(descriptor, options->policy ? options->policy : "") &&
                           (!options->declarations || put(descriptor, options->declarations))))
        return descriptor;
    close(descriptor);
    return -1;
}

bool handover_take(int descriptor, lw_load_options *options)
{
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    const char *policy = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (policy == MAP_FAILED)
        return false;
    const char *rest = policy + strlen(policy) + 1;
    *options = (lw_load_options){.size = sizeof *options,
                                 .policy = policy,
                                 .declarations = rest < policy + size ? rest : NULL};
    return true;
}
