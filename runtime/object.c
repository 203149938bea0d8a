#include "runtime/object.h"

#include "platform/memory.h"
#include "runtime/text.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>

#ifdef __GLIBC__
#include <gnu/lib-names.h>
#endif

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

bool lw_is_mapped(const char *name)
{
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        dlclose(handle);
    return handle != NULL;
}

/* The loader goes by name before it goes by file, so for a path that it has seen it would give back
 * the old code of a file that has since been replaced, or another VM's copy. This spells a path in
 * a new way, by writing a serial number in front of it with "/" and "/." for its bits. */
static char *spell_afresh(const char *path)
{
    static atomic_size_t serial;
    char prefix[sizeof serial * CHAR_BIT * 2 + 1] = "";
    char *end = prefix;
    for (size_t bits = atomic_fetch_add(&serial, 1) + 1; bits; bits /= 2)
        end = stpcpy(end, bits % 2 ? "/." : "/");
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

lw_status lw_object_open(lw_object *object, const lw_elf *file, const char *path, const char *copy,
                         lw_failure *failure)
{
    share_libm();
    char *spelling =
        copy || lw_is_mapped(path) ? spell_afresh(copy ? copy : path) : lw_copy_text(path);
    if (!spelling)
        return lw_fail_plainly(failure, LW_NO_MEMORY, path);
    in_loader = true;
    object->handle = dlopen(spelling, RTLD_NOW | RTLD_LOCAL);
    in_loader = false;
    lw_after_mapping();
    struct link_map *map = NULL;
    lw_status status = LW_OK;
    if (object->handle && dlinfo(object->handle, RTLD_DI_LINKMAP, &map) == 0)
        measure(object, file, map->l_addr);
    else
        status = explain(dlerror(), spelling, path, failure);
    lw_free(spelling);
    return status;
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

void *lw_object_export(const lw_object *object, const lw_elf *file, const char *name)
{
    void *address = dlsym(object->handle, name);
    (void)file;
    return lw_object_has(object, (uintptr_t)address) ? address : NULL;
}
