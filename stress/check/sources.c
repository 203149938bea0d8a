#include "stress/check/sources.h"

#include "stress/check/pool.h"
#include "stress/count.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 16 << 20, DEEPEST_INCLUDE = 8 };

bool is_system_file(const char *path)
{
    return strncmp(path, "/usr/", 5) == 0 && strstr(path, "/include/");
}

static const char *read_source(const char *path, pool **memory)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size > LARGEST_SOURCE)
        return NULL;
    char *text = pool_array(memory, (size_t)facts.st_size + 1, 1);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool whole = read(file, text, (size_t)facts.st_size) == facts.st_size;
    close(file);
    return whole ? text : NULL;
}

static bool is_listed(const char *name, const char *const *files)
{
    while (*files && strcmp(basename(*files), basename(name)) != 0)
        files++;
    return *files || strcmp(basename(name), "crexxpa.h") == 0;
}

/* A header of nothing but macros is not among the unit's files, so it is sought beside this one. */
static bool is_plain(const char *path, const char *const *files, unsigned depth, pool **memory)
{
    static const char *const signs[] = {"atomic_", "atomic<", "atomic>", "atomic.h", "_Atomic",
                                        "ATOMIC_", "__sync_", "_ONCE(",  "__asm",    "asm("};
    static const char directive[] = "include \"";
    const char *text = depth ? read_source(path, memory) : NULL;
    for (size_t i = 0; i < COUNT(signs); i++)
        if (!text || strstr(text, signs[i]))
            return false;
    while ((text = strstr(text, directive))) {
        text += strlen(directive);
        const char *header = pool_format(memory, "%.*s%.*s", (int)(basename(path) - path), path,
                                         (int)strcspn(text, "\""), text);
        if (!is_listed(header, files) && !is_plain(header, files, depth - 1, memory))
            return false;
    }
    return true;
}

bool sources_are_plain(const char *folder, const char *const *files)
{
    pool *memory = NULL;
    size_t plain = 0;
    const char *const *file = files;
    for (; *file; file++) {
        if (is_system_file(*file) || strcmp(*file, "???") == 0 || strchr(*file, '<'))
            continue;
        const char *path =
            **file == '/' || !folder ? *file : pool_format(&memory, "%s/%s", folder, *file);
        if (!is_plain(path, files, DEEPEST_INCLUDE, &memory))
            break;
        plain++;
    }
    pool_free(&memory);
    return !*file && plain > 0;
}
