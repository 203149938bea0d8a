/* The loader will not say where a soname leads without loading the file, and so running its
 * constructors off the lane. This looks where the loader does, in the same order. */
#include "runtime/native/open.h"

#include "platform/memory.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct search {
    const char *soname;
    char *path;
    bool saw_unusable; /* a file of that name, such as a linker script */
    bool out_of_memory;
} search;

static bool try_folder(search *s, const char *folder, size_t length)
{
    if (length == 0 || length >= PATH_MAX ||
        snprintf(s->path, PATH_MAX, "%.*s/%s", (int)length, folder, s->soname) >= PATH_MAX ||
        stat(s->path, &(struct stat){0}) != 0)
        return false;
    lw_elf file;
    lw_failure ignored = {0};
    bool usable = lw_elf_open(&file, s->path, &ignored) == LW_OK;
    lw_elf_close(&file);
    lw_free(ignored.words);
    s->saw_unusable |= !usable;
    return usable;
}

static bool try_loaded(search *s)
{
    void *handle = dlopen(s->soname, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map = NULL;
    bool found = handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && *map->l_name == '/';
    /* Overrides go by the file's name, so it keeps the one that it was asked for by, if it can. */
    found =
        found && (try_folder(s, map->l_name, (size_t)(strrchr(map->l_name, '/') - map->l_name)) ||
                  snprintf(s->path, PATH_MAX, "%s", map->l_name) < PATH_MAX);
    if (handle)
        dlclose(handle);
    return found;
}

static bool try_list(search *s, const char *folders)
{
    for (size_t length; folders && *folders; folders += length + (folders[length] != '\0')) {
        length = strcspn(folders, ":;");
        if (try_folder(s, folders, length))
            return true;
    }
    return false;
}

#ifdef __GLIBC__

/* In each of its formats, ldconfig's cache has whole paths among its strings. Those for particular
 * processors are passed over, since this one may not be among them. */
static bool try_cached_paths(search *s, const char *cache, size_t size)
{
    size_t name_size = strlen(s->soname) + 1;
    const char *end = cache + size;
    for (const char *at = cache; (at = memmem(at, (size_t)(end - at), s->soname, name_size));
         at++) {
        const char *before = memrchr(cache, '\0', (size_t)(at - cache));
        if (before && before[1] == '/' && at[-1] == '/' && !strstr(before + 1, "/glibc-hwcaps/") &&
            try_folder(s, before + 1, (size_t)(at - before) - 2))
            return true;
    }
    return false;
}

static bool try_cache(search *s)
{
    int descriptor = open("/etc/ld.so.cache", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat file;
    size_t size = fstat(descriptor, &file) == 0 ? (size_t)file.st_size : 0;
    void *cache = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (cache == MAP_FAILED)
        return false;
    bool found = try_cached_paths(s, cache, size);
    munmap(cache, size);
    return found;
}

/* The program's run path, and the system's own folders. */
static bool try_program_path(search *s)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo sizes;
    Dl_serinfo *list = NULL;
    if (program && dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) == 0)
        s->out_of_memory = !(list = lw_allocate(sizes.dls_size));
    bool found = false;
    if (list) {
        *list = sizes;
        const Dl_serpath *folders =
            dlinfo(program, RTLD_DI_SERINFO, list) ? NULL : list->dls_serpath;
        for (size_t i = 0; folders && !found && i < list->dls_cnt; i++)
            found = try_folder(s, folders[i].dls_name, strlen(folders[i].dls_name));
    }
    lw_free(list);
    if (program)
        dlclose(program);
    return found;
}

static bool try_system(search *s)
{
    return try_cache(s) || try_program_path(s);
}

#else

static bool try_system(search *s)
{
    return try_list(s, "/lib:/usr/local/lib:/usr/lib");
}

#endif

lw_status lw_soname_locate(const char *soname, char path[static PATH_MAX], lw_failure *failure)
{
    search s = {.soname = soname, .path = path};
    if (try_loaded(&s) || try_list(&s, secure_getenv("LD_LIBRARY_PATH")) || try_system(&s))
        return LW_OK;
    if (s.out_of_memory)
        return lw_fail_plainly(failure, LW_NO_MEMORY, soname);
    return lw_fail(failure, LW_UNREADABLE,
                   s.saw_unusable ? "the only %s where the dynamic loader looks is a linker script "
                                    "or for another machine; give the soname, as in libm.so.6"
                                  : "cannot find %s in this folder or where the dynamic loader "
                                    "looks; give its path, or its soname, as in libm.so.6",
                   soname);
}
