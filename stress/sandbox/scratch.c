#include "stress/sandbox/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *scratch_parent(void)
{
    const char *chosen = secure_getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

bool scratch_create(char path[static PATH_MAX])
{
    if (realpath(scratch_parent(), path)) {
        size_t length = strlen(path);
        snprintf(path + length, PATH_MAX - length, "/laneway-XXXXXX");
        if (mkdtemp(path))
            return true;
    }
    *path = '\0';
    return false;
}

static DIR *open_folder(int parent, const char *name)
{
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return descriptor < 0 ? NULL : fdopendir(descriptor);
}

static const struct dirent *next_entry(DIR *folder)
{
    const struct dirent *entry;
    do
        entry = readdir(folder);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    return entry;
}

/* Removes a file or an empty folder. Any other folder is left open to its owner. */
static bool remove_leaf(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return true;
    fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
    return false;
}

/* Moves what it cannot remove up to the top, so that depth costs neither descriptors nor stack.
 * Gives whether it got anywhere. */
static bool flatten(int top, const char *name)
{
    DIR *folder = open_folder(top, name);
    if (!folder)
        return false;
    bool progress = false;
    for (const struct dirent *entry; (entry = next_entry(folder));) {
        char hoisted[64];
        snprintf(hoisted, sizeof hoisted, "%ju.%d", (uintmax_t)entry->d_ino, getpid());
        progress |= remove_leaf(dirfd(folder), entry->d_name) ||
                    renameat(dirfd(folder), entry->d_name, top, hoisted) == 0;
    }
    closedir(folder);
    return progress;
}

void scratch_clear(const char *path)
{
    DIR *top = open_folder(AT_FDCWD, path);
    if (!top)
        return;
    for (bool progress = true; progress; rewinddir(top)) {
        progress = false;
        for (const struct dirent *entry; (entry = next_entry(top));)
            progress |=
                remove_leaf(dirfd(top), entry->d_name) || flatten(dirfd(top), entry->d_name);
    }
    closedir(top);
}
