#include "stress/catalogue/installed.h"

#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

char *installed_file(const char *name, char path[static PATH_MAX])
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 ||
        snprintf(path, PATH_MAX, "%s/../" HELPER_DIRECTORY "/%s", dirname(program), name) >=
            PATH_MAX)
        *path = '\0'; /* which names no file, as a path cut short might */
    return path;
}
