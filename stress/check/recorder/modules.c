#include "stress/check/recorder/parts.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

static module modules[MOST_MODULES];
static const char *paths[MOST_MODULES];
static size_t module_count;

static void add_segment(module *to, const ElfW(Phdr) * segment)
{
    uintptr_t start = to->base + segment->p_vaddr;
    uintptr_t end = start + segment->p_memsz;
    if (segment->p_type == PT_DYNAMIC)
        to->dynamic = pointer_to(start);
    if (segment->p_type == PT_GNU_RELRO) {
        to->relro_start = start & -(uintptr_t)PAGE;
        to->relro_end = end & -(uintptr_t)PAGE;
    }
    if (segment->p_type != PT_LOAD)
        return;
    to->start = to->start ? to->start : start;
    to->end = end;
    if (segment->p_flags & PF_W) {
        to->data_start = to->data_end + PAGE > start ? to->data_start : start;
        to->data_end = end;
    }
}

static int note(struct dl_phdr_info *info, size_t size, void *otherwise)
{
    (void)size;
    module found = {.base = info->dlpi_addr, .is_loader = info->dlpi_addr == getauxval(AT_BASE)};
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        add_segment(&found, &info->dlpi_phdr[i]);
    if (found.relro_end > found.data_start)
        found.data_start = found.relro_end;
    found.is_libc = strncmp(basename(info->dlpi_name), "libc.so", strlen("libc.so")) == 0;
    found.role = is_runtime_library(info->dlpi_name) ? MODULE_RUNTIME : *(module_role *)otherwise;
    if (!module_of(found.start) && module_count < MOST_MODULES) {
        paths[module_count] = info->dlpi_name;
        modules[module_count++] = found;
    }
    return 0;
}

void modules_note_host(void)
{
    dl_iterate_phdr(note, &(module_role){MODULE_HOST});
}

static bool is_among(const char *path, const scope *loaded)
{
    struct stat wanted;
    struct stat each;
    if (stat(path, &wanted) != 0)
        return false;
    for (size_t i = 0; i < loaded->count; i++)
        if (stat(lw_plugin_describe(loaded->plugins[i])->path, &each) == 0 &&
            each.st_ino == wanted.st_ino && each.st_dev == wanted.st_dev)
            return true;
    return false;
}

static bool is_descriptor(const char *path)
{
    return strncmp(path + strspn(path, "/."), "proc/", strlen("proc/")) == 0 &&
           strstr(path, "/fd/");
}

/* A copy has no name but a descriptor's. They are loaded in the order of their plugins. */
static void name_copies(size_t first, const scope *loaded)
{
    size_t next = 0;
    for (size_t i = first; i < module_count; i++) {
        if (!is_descriptor(paths[i]))
            continue;
        while (next < loaded->count && !lw_plugin_describe(loaded->plugins[next])->is_private)
            next++;
        if (next == loaded->count)
            return;
        paths[i] = lw_plugin_describe(loaded->plugins[next++])->path;
        modules[i].is_copy = true;
    }
}

void modules_note_plugins(const scope *loaded)
{
    static size_t published;
    dl_iterate_phdr(note, &(module_role){MODULE_DEPENDENCY});
    if (loaded)
        name_copies(published, loaded);
    for (; published < module_count; published++) {
        module *each = &modules[published];
        if (each->role != MODULE_HOST && loaded && is_among(paths[published], loaded))
            each->role = MODULE_PLUGIN;
        recorded->modules[published].role = (uint8_t)each->role;
        snprintf(recorded->modules[published].path, PATH_SIZE, "%s", paths[published]);
    }
}

/* A destroyed VM's copy is unmapped, and anything may take its addresses. */
void modules_forget(uintptr_t start, uintptr_t end)
{
    for (module *each = modules; each < modules + module_count; each++) {
        if (each->is_copy && each->start >= start && each->start < end) {
            pages_forget(each->start, each->end);
            imports_forget(each->start, each->end);
            each->start = each->end = 0;
        }
    }
}

const module *module_at(size_t index)
{
    return index < module_count ? &modules[index] : NULL;
}

const module *module_of(uintptr_t address)
{
    for (size_t i = 0; i < module_count; i++)
        if (address >= modules[i].start && address < modules[i].end)
            return &modules[i];
    return NULL;
}

/* Code that has not been noted is being loaded, or was loaded by a plugin. */
module_role role_of(uintptr_t address)
{
    const module *owner = module_of(address);
    if (!address)
        return MODULE_HOST;
    return owner ? owner->role : MODULE_DEPENDENCY;
}

place place_of(uintptr_t address)
{
    const module *owner = module_of(address);
    return owner ? place_in(REALM_MODULE + (unsigned)(owner - modules), address - owner->base)
                 : offset_of(address);
}
