#include "bindings/lua/imports.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct search {
    const struct link_map *wanted;
    lwl_mapping found;
} search;

static void *at(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): ELF has only numbers
}

static const ElfW(Phdr) * find_segment(const lwl_mapping *mapping, ElfW(Word) type)
{
    for (size_t i = 0; i < mapping->segment_count; i++)
        if (mapping->segments[i].p_type == type)
            return &mapping->segments[i];
    return NULL;
}

static const ElfW(Dyn) * dynamic_section(const lwl_mapping *mapping)
{
    const ElfW(Phdr) *segment = find_segment(mapping, PT_DYNAMIC);
    return segment ? at(mapping->base + segment->p_vaddr) : NULL;
}

static int consider(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    search *looking = data;
    looking->found = (lwl_mapping){info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum};
    return dynamic_section(&looking->found) == looking->wanted->l_ld;
}

lwl_mapping lwl_find_mapping(void *library)
{
    search looking = {0};
    bool found = dlinfo(library, RTLD_DI_LINKMAP, &looking.wanted) == 0 &&
                 dl_iterate_phdr(consider, &looking);
    return found ? looking.found : (lwl_mapping){0};
}

bool lwl_mapping_contains(const lwl_mapping *mapping, uintptr_t address)
{
    for (size_t i = 0; i < mapping->segment_count; i++) {
        const ElfW(Phdr) *segment = &mapping->segments[i];
        if (segment->p_type == PT_LOAD &&
            address - mapping->base - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static uintptr_t dynamic_number(const lwl_mapping *mapping, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = dynamic_section(mapping); entry && entry->d_tag; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* glibc relocates these in place, and musl does not. */
static const void *dynamic_table(const lwl_mapping *mapping, ElfW(Sxword) tag)
{
    uintptr_t address = dynamic_number(mapping, tag);
    return at(address < mapping->base ? mapping->base + address : address);
}

/* The loader has made read-only every page of the RELRO segment but a last, partial one. */
static bool store(const lwl_mapping *mapping, uintptr_t slot, void (*function)(void))
{
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = slot & -page_size;
    const ElfW(Phdr) *relro = find_segment(mapping, PT_GNU_RELRO);
    uintptr_t start = relro ? mapping->base + relro->p_vaddr : 0;
    bool sealed = relro && slot >= start && page + page_size <= start + relro->p_memsz;
    if (sealed && mprotect(at(page), page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    memcpy(at(slot), &function, sizeof function);
    return !sealed || mprotect(at(page), page_size, PROT_READ) == 0;
}

int lwl_redirect(const lwl_mapping *mapping, const char *symbol, void (*replacement)(void))
{
    static const struct {
        ElfW(Sxword) table, size;
    } kinds[] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const ElfW(Sym) *symbols = dynamic_table(mapping, DT_SYMTAB);
    const char *names = dynamic_table(mapping, DT_STRTAB);
    int redirected = 0;
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        const ElfW(Rela) *relocations = dynamic_table(mapping, kinds[kind].table);
        size_t count = dynamic_number(mapping, kinds[kind].size) / sizeof *relocations;
        for (size_t i = 0; i < count; i++) {
            if (strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, symbol) != 0)
                continue;
            if (!store(mapping, mapping->base + relocations[i].r_offset, replacement))
                return -1;
            redirected++;
        }
    }
    return redirected;
}
