#include "stress/check/recorder/parts.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

static module modules[MOST_MODULES];
static const char *paths[MOST_MODULES];
static size_t module_count;

static bool is_runtime(const char *path)
{
    static const char *const names[] = {"libc.so",   "libm.so",      "libgcc_s.so", "libstdc++.so",
                                        "libc++.so", "libc++abi.so", "libunwind.so"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(basename(path), names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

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
    found.role = is_runtime(info->dlpi_name) ? MODULE_RUNTIME : *(module_role *)otherwise;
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

void modules_note_plugins(const scope *loaded)
{
    dl_iterate_phdr(note, &(module_role){MODULE_DEPENDENCY});
    for (size_t i = 0; i < module_count; i++) {
        if (modules[i].role != MODULE_HOST && loaded && is_among(paths[i], loaded))
            modules[i].role = MODULE_PLUGIN;
        recorded->modules[i].role = (uint8_t)modules[i].role;
        snprintf(recorded->modules[i].path, PATH_SIZE, "%s", paths[i]);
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
