#include "stress/sandbox/interposers.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* The program and its module both have this file, and share the program's variable. */
__attribute__((weak)) bool sandbox_is_walled;

/* LeakSanitizer's hook. It works by tracing the process, which the walls forbid. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return sandbox_is_walled;
}
// NOLINTEND(bugprone-reserved-identifier)

/* The C library's ignores TMPDIR, and the walls deny /tmp. Plugins get this one in its place. */
__attribute__((visibility("default"))) FILE *tmpfile(void)
{
    int descriptor = memfd_create("tmpfile", 0);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

__attribute__((visibility("default"))) FILE *tmpfile64(void)
{
    return tmpfile();
}
