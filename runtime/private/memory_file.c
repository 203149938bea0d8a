#include "runtime/private/memory_file.h"

#include "runtime/loading/overrides.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

lw_memory_file lw_memory_file_create(const char *path)
{
    char label[64]; /* for /proc/PID/maps */
    snprintf(label, sizeof label, "%s", lw_file_name(path));
    int descriptor = memfd_create(label, MFD_CLOEXEC);
    return (lw_memory_file){path, descriptor, descriptor < 0 ? errno : 0};
}

void lw_memory_file_put(lw_memory_file *file, size_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size && !file->error;) {
        ssize_t written = pwrite(file->descriptor, (const char *)bytes + done, size - done,
                                 (off_t)(offset + done));
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            file->error = errno;
    }
}

static lw_status load(const lw_memory_file *file, lw_object *object, const lw_elf *layout,
                      lw_failure *failure)
{
    struct stat made;
    int error = file->error ? file->error : fstat(file->descriptor, &made) == 0 ? 0 : errno;
    if (error)
        return lw_fail(failure, error == ENOMEM || error == ENOSPC ? LW_NO_MEMORY : LW_NOT_PRIVATE,
                       "cannot make a private copy of %s: %s", file->path, strerror(error));
    /* Not "self", which to a debugger that reads the name would be the debugger. */
    char thread[64] = "";
    if (readlink("/proc/thread-self", thread, sizeof thread - 1) < 0)
        return lw_fail(failure, LW_NOT_PRIVATE, "a private copy of %s needs /proc: %s", file->path,
                       strerror(errno));
    char name[sizeof thread + sizeof "/proc//fd/2147483647"];
    snprintf(name, sizeof name, "/proc/%s/fd/%d", thread, file->descriptor);
    /* No two files that are mapped have one inode, even if two copies of Laneway made them. */
    return lw_object_open_as(object, layout, file->path, name, made.st_ino, failure);
}

lw_status lw_memory_file_load(lw_memory_file *file, lw_object *object, const lw_elf *layout,
                              lw_failure *failure)
{
    lw_status status = load(file, object, layout, failure);
    if (file->descriptor >= 0)
        close(file->descriptor);
    return status;
}
