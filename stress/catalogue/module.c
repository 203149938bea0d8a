#include "stress/catalogue/module.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

module module_open(const char *path)
{
    elf_version(EV_CURRENT);
    module file = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file.descriptor >= 0)
        file.elf = elf_begin(file.descriptor, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    file.is_x86_64 = gelf_getehdr(file.elf, &header) && header.e_machine == EM_X86_64;
    return file;
}

void module_close(module *file)
{
    elf_end(file->elf);
    if (file->descriptor >= 0)
        close(file->descriptor);
}

/* Moves on to the next section that is loaded and has this type. */
static bool next_section(const module *file, GElf_Word type, Elf_Scn **section, GElf_Shdr *header)
{
    while ((*section = elf_nextscn(file->elf, *section)))
        if (gelf_getshdr(*section, header) && header->sh_type == type &&
            (header->sh_flags & SHF_ALLOC))
            return true;
    return false;
}

static extent extent_of(Elf_Scn *section, const GElf_Shdr *header, uint64_t offset)
{
    const Elf_Data *data = elf_rawdata(section, NULL);
    if (!data || offset >= data->d_size)
        return (extent){0};
    return (extent){(const unsigned char *)data->d_buf + offset, data->d_size - offset,
                    header->sh_flags & SHF_EXECINSTR};
}

extent module_at(const module *file, uint64_t address)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(file, SHT_PROGBITS, &section, &header);)
        if (address - header.sh_addr < header.sh_size)
            return extent_of(section, &header, address - header.sh_addr);
    return (extent){0};
}

static uint64_t relocated(const module *file, const GElf_Shdr *header, const GElf_Rela *entry)
{
    int index = (int)GELF_R_SYM(entry->r_info);
    if (index == 0)
        return (uint64_t)entry->r_addend;
    GElf_Sym symbol;
    Elf_Data *symbols = elf_getdata(elf_getscn(file->elf, header->sh_link), NULL);
    bool defined = gelf_getsym(symbols, index, &symbol) && symbol.st_shndx != SHN_UNDEF;
    return defined ? symbol.st_value + (uint64_t)entry->r_addend : 0;
}

static int by_slot(const void *left, const void *right)
{
    uint64_t a = ((const relocation *)left)->slot;
    uint64_t b = ((const relocation *)right)->slot;
    return (a > b) - (a < b);
}

relocations module_relocations(const module *file)
{
    relocations all = {0};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(file, SHT_RELA, &section, &header);) {
        Elf_Data *entries = elf_getdata(section, NULL);
        size_t room = all.count + (entries ? entries->d_size / sizeof(Elf32_Rela) : 0);
        relocation *items = reallocarray(all.items, room + 1, sizeof *items);
        if (!items)
            break;
        all.items = items;
        GElf_Rela entry;
        for (int i = 0; gelf_getrela(entries, i, &entry); i++)
            items[all.count++] = (relocation){entry.r_offset, relocated(file, &header, &entry)};
    }
    if (all.items)
        qsort(all.items, all.count, sizeof *all.items, by_slot);
    return all;
}

const relocation *relocation_at(relocations all, uint64_t slot)
{
    if (!all.items)
        return NULL;
    return bsearch(&(relocation){.slot = slot}, all.items, all.count, sizeof *all.items, by_slot);
}

extent module_literals(const module *file)
{
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(file, SHT_PROGBITS, &section, &header);) {
        const char *name = elf_strptr(file->elf, names, header.sh_name);
        if (name && strcmp(name, ".rodata") == 0)
            return extent_of(section, &header, 0);
    }
    return (extent){0};
}

extent module_names(const module *file)
{
    GElf_Shdr header;
    Elf_Scn *section = NULL;
    return next_section(file, SHT_STRTAB, &section, &header) ? extent_of(section, &header, 0)
                                                             : (extent){0};
}
