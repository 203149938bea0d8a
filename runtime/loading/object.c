#include "runtime/loading/object.h"

#include "platform/memory.h"
#include "runtime/text.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>

#ifdef __GLIBC__
#include <gnu/lib-names.h>
#endif

/* A thread's, as the Itanium C++ ABI lays them out. */
struct lw_exceptions {
    const void *caught;
    unsigned uncaught;
};

static LW_THREAD_LOCAL bool in_loader;

bool lw_is_in_loader(void)
{
    return in_loader;
}

/* cRexx's plugins borrow libm from their host. In musl it is part of libc. */
static void share_libm(void)
{
#ifdef __GLIBC__
    static atomic_bool shared;
    if (!shared)
        shared = dlopen(LIBM_SO, RTLD_NOW | RTLD_GLOBAL) != NULL;
#endif
}

static bool is_mapped(const char *name, int flags)
{
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD | flags);
    if (handle)
        dlclose(handle);
    return handle != NULL;
}

bool lw_keep_if_mapped(const char *name)
{
    return is_mapped(name, RTLD_NODELETE);
}

/* The name is guarded by the loader's lock, which ThreadSanitizer does not see. */
__attribute__((no_sanitize("thread"))) static uint64_t trace_of(const char *name, uintptr_t base)
{
    uint64_t trace = base;
    while (*name)
        trace = trace * 33 + (unsigned char)*name++;
    return trace ? trace : 1;
}

static int has_trace(struct dl_phdr_info *object, size_t size, void *trace)
{
    (void)size;
    return trace_of(object->dlpi_name, object->dlpi_addr) == *(const uint64_t *)trace;
}

/* This reads nothing of any object's own, which may have been overwritten. */
bool lw_loader_has(uint64_t trace)
{
    return dl_iterate_phdr(has_trace, &trace);
}

/* Writes the serial number in front of a path, with "/" and "/." for its bits. */
static char *spell(const char *path, uint64_t serial)
{
    char prefix[sizeof serial * CHAR_BIT * 2 + 1] = "";
    for (char *end = prefix; serial; serial /= 2)
        end = stpcpy(end, serial % 2 ? "/." : "/");
    return lw_format("%s%s", prefix, path);
}

static void measure(lw_object *object, const lw_elf *file, uintptr_t base)
{
    object->base = base;
    /* The segments that are loaded come in the order of their addresses. */
    for (size_t i = 0; i < file->segment_count; i++) {
        const Elf64_Phdr *segment = &file->segments[i];
        if (segment->p_type != PT_LOAD)
            continue;
        if (!object->size)
            object->start = base + segment->p_vaddr;
        object->size = base + segment->p_vaddr + segment->p_memsz - object->start;
    }
}

static lw_status explain(const char *cause, const char *spelling, const char *path,
                         lw_failure *failure)
{
    size_t length = strlen(spelling);
    if (strncmp(cause, spelling, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
        cause += length + 2;
    /* glibc's words, and musl's. The loader tells this case from the others in no other way. */
    if (strstr(cause, "static TLS") || strstr(cause, "initial-exec TLS"))
        return lw_fail(
            failure, LW_STATIC_TLS,
            "%s, or a library that it uses, needs more static thread-local storage than "
            "is left; rebuild it without -ftls-model=initial-exec, name it in LD_PRELOAD, "
            "or raise glibc.rtld.optional_static_tls in GLIBC_TUNABLES (%s)",
            path, cause);
    return lw_fail(failure, LW_UNRESOLVED, "cannot load %s: %s", path, cause);
}

static bool makes_exceptions(const lw_elf *file)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNSYM);
    const Elf64_Sym *symbols = table.items;
    for (size_t i = 0; i < table.count; i++)
        if (strcmp(lw_elf_text(&table, symbols[i].st_name), "__cxa_allocate_exception") == 0)
            return true;
    return false;
}

lw_status lw_object_open_as(lw_object *object, const lw_elf *file, const char *path,
                            const char *name, uint64_t serial, lw_failure *failure)
{
    share_libm();
    char *spelling = spell(name, serial);
    if (!spelling)
        return lw_fail_plainly(failure, LW_NO_MEMORY, path);
    in_loader = true;
    object->handle = dlopen(spelling, RTLD_NOW | RTLD_LOCAL);
    in_loader = false;
    lw_after_mapping();
    struct link_map *map = NULL;
    lw_status status = LW_OK;
    if (object->handle && dlinfo(object->handle, RTLD_DI_LINKMAP, &map) == 0) {
        measure(object, file, map->l_addr);
        object->trace = trace_of(map->l_name, map->l_addr);
        if (makes_exceptions(file))
            object->exceptions = dlsym(object->handle, "__cxa_get_globals");
    } else {
        status = explain(dlerror(), spelling, path, failure);
    }
    lw_free(spelling);
    return status;
}

/* Those of the C++ library are alike in every build. Each short form of std:: starts with S. */
static bool is_standard(const char *symbol)
{
    const char *name = symbol + strspn(symbol, "_ZGVNK");
    return *name == 'S' || strncmp(name, "9__gnu_cxx", 10) == 0;
}

/* Whether the address is in an object that was loaded from that path, however it was spelt. */
static bool came_from(const void *address, const char *path)
{
    Dl_info owner;
    if (!address || !dladdr(address, &owner))
        return false;
    size_t extra = strlen(owner.dli_fname) - strlen(path);
    return extra <= strspn(owner.dli_fname, "/.") && strcmp(owner.dli_fname + extra, path) == 0;
}

/* g++ makes the statics of inline functions and templates unique in the process, so a rebuilt file
 * is given those of its first build, initial values and all. */
static lw_status check_statics(const lw_object *object, const lw_elf *file, const char *path,
                               lw_failure *failure)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNSYM);
    const Elf64_Sym *symbols = table.items;
    for (size_t i = 0; i < table.count; i++) {
        const char *name = lw_elf_text(&table, symbols[i].st_name);
        if (ELF64_ST_BIND(symbols[i].st_info) != STB_GNU_UNIQUE || is_standard(name))
            continue;
        const void *address = dlsym(object->handle, name);
        if (!lw_object_has(object, (uintptr_t)address) && came_from(address, path))
            return lw_fail(failure, LW_FILE_CHANGED,
                           "%s was rebuilt, but would still use its old build's %s, which g++ made "
                           "unique in the process; build it with -fno-gnu-unique, or restart",
                           path, name);
    }
    return LW_OK;
}

lw_status lw_object_open(lw_object *object, const lw_elf *file, const char *path,
                         lw_failure *failure)
{
    static _Atomic uint64_t last_serial;
    uint64_t serial = is_mapped(path, 0) ? ++last_serial : 0;
    lw_status status = lw_object_open_as(object, file, path, path, serial, failure);
    return status == LW_OK ? check_statics(object, file, path, failure) : status;
}

lw_status lw_object_share(lw_object *object, const lw_object *other, const char *path,
                          lw_failure *failure)
{
    struct link_map *map = NULL;
    if (dlinfo(other->handle, RTLD_DI_LINKMAP, &map) != 0 ||
        !dlopen(map->l_name, RTLD_NOW | RTLD_NOLOAD))
        return lw_fail_plainly(failure, LW_NO_MEMORY, path);
    *object = *other;
    return LW_OK;
}

bool lw_object_may_be_throwing(const lw_object *object)
{
    const struct lw_exceptions *live = object->exceptions ? object->exceptions() : NULL;
    return live && (live->caught || live->uncaught);
}

void lw_object_close(lw_object *object)
{
    lw_before_unmapping();
    in_loader = true;
    if (object->handle)
        dlclose(object->handle);
    in_loader = false;
    *object = (lw_object){0};
}

void *lw_object_export(const lw_object *object, const char *name)
{
    void *address = dlsym(object->handle, name);
    return lw_object_has(object, (uintptr_t)address) ? address : NULL;
}
