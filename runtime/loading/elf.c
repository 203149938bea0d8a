#include "runtime/loading/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { OUR_MACHINE = EM_X86_64 };
#elif defined(__aarch64__)
enum { OUR_MACHINE = EM_AARCH64 };
#else
#error "Laneway runs on x86-64 and aarch64"
#endif

static atomic_uint unmappings;

void lw_before_unmapping(void)
{
    atomic_fetch_add_explicit(&unmappings, 1, memory_order_release);
}

void lw_after_mapping(void)
{
    (void)atomic_load_explicit(&unmappings, memory_order_acquire);
}

static const char *machine_name(unsigned machine)
{
    static const char *const names[] = {
        [EM_386] = "x86",   [EM_X86_64] = "x86-64", [EM_ARM] = "ARM",   [EM_AARCH64] = "aarch64",
        [EM_MIPS] = "MIPS", [EM_PPC64] = "PowerPC", [EM_S390] = "s390", [EM_RISCV] = "RISC-V"};
    bool known = machine < sizeof names / sizeof *names && names[machine];
    return known ? names[machine] : "an unknown machine";
}

static bool has_bytes(const lw_elf *elf, uint64_t offset, uint64_t size)
{
    return offset <= elf->size && size <= elf->size - offset;
}

/* The table at that offset; NULL unless it is aligned and all there. */
static const void *table_at(const lw_elf *elf, uint64_t offset, uint64_t size)
{
    bool aligned = offset % alignof(Elf64_Xword) == 0;
    return aligned && has_bytes(elf, offset, size) ? elf->bytes + offset : NULL;
}

static bool is_whole(lw_elf *elf, const Elf64_Ehdr *header)
{
    elf->segment_count = header->e_phnum;
    elf->segments = table_at(elf, header->e_phoff, elf->segment_count * sizeof(Elf64_Phdr));
    elf->section_count = header->e_shoff ? header->e_shnum : 0;
    elf->sections = table_at(elf, header->e_shoff, elf->section_count * sizeof(Elf64_Shdr));
    if (!elf->segments || !elf->sections)
        return false;
    for (size_t i = 0; i < elf->segment_count; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        if (segment->p_type == PT_LOAD && !has_bytes(elf, segment->p_offset, segment->p_filesz))
            return false;
    }
    return true;
}

static lw_status check(lw_elf *elf, const char *path, lw_failure *failure)
{
    if (memcmp(elf->bytes, ELFMAG, elf->size < SELFMAG ? elf->size : SELFMAG) != 0)
        return lw_fail(failure, LW_NOT_PLUGIN, "%s is not a plugin: it is not an ELF file", path);
    const Elf64_Ehdr *header = table_at(elf, 0, sizeof *header);
    if (header) {
        bool narrow = header->e_ident[EI_CLASS] != ELFCLASS64;
        bool swapped = header->e_ident[EI_DATA] != ELFDATA2LSB;
        unsigned machine = swapped ? __builtin_bswap16(header->e_machine) : header->e_machine;
        if (narrow || swapped || machine != OUR_MACHINE)
            return lw_fail(failure, LW_FOREIGN,
                           "%s was built for another architecture: %s%s%s, not %s", path,
                           narrow ? "32-bit " : "", swapped ? "big-endian " : "",
                           machine_name(machine), machine_name(OUR_MACHINE));
        if (header->e_type != ET_DYN)
            return lw_fail(failure, LW_NOT_PLUGIN, "%s is not a plugin: it is not a shared object",
                           path);
    }
    if (!header || !is_whole(elf, header))
        return lw_fail(failure, LW_DAMAGED,
                       "%s is truncated or damaged: its headers describe more than its %zu bytes",
                       path, elf->size);
    return LW_OK;
}

static lw_status map(lw_elf *elf, int descriptor, const char *path, lw_failure *failure)
{
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return lw_fail(failure, LW_UNREADABLE, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(file.st_mode))
        return lw_fail(failure, LW_NOT_PLUGIN, "%s is not a plugin: it is %s", path,
                       S_ISDIR(file.st_mode) ? "a directory" : "not a regular file");
    if (file.st_size == 0)
        return lw_fail(failure, LW_DAMAGED, "%s is empty", path);
    void *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return lw_fail(failure, LW_UNREADABLE, "cannot map %s: %s", path, strerror(errno));
    lw_after_mapping();
    *elf = (lw_elf){.bytes = bytes, .size = (size_t)file.st_size};
    return check(elf, path, failure);
}

lw_status lw_elf_open(lw_elf *elf, const char *path, lw_failure *failure)
{
    *elf = (lw_elf){0};
    /* Without O_NONBLOCK, a FIFO would hang here. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    lw_status status = map(elf, descriptor, path, failure);
    if (descriptor >= 0)
        close(descriptor);
    if (status != LW_OK)
        lw_elf_close(elf);
    return status;
}

void lw_elf_close(lw_elf *elf)
{
    lw_before_unmapping();
    if (elf->bytes)
        munmap((void *)elf->bytes, elf->size);
    *elf = (lw_elf){0};
}

static lw_elf_table read_table(const lw_elf *elf, const Elf64_Shdr *section)
{
    const void *items = table_at(elf, section->sh_offset, section->sh_size);
    if (!items || section->sh_link >= elf->section_count)
        return (lw_elf_table){0};
    const Elf64_Shdr *strings = &elf->sections[section->sh_link];
    if (!strings->sh_size || !has_bytes(elf, strings->sh_offset, strings->sh_size) ||
        elf->bytes[strings->sh_offset + strings->sh_size - 1] != '\0')
        return (lw_elf_table){0};
    size_t item_size = section->sh_type == SHT_DYNAMIC ? sizeof(Elf64_Dyn) : sizeof(Elf64_Sym);
    return (lw_elf_table){items, section->sh_size / item_size,
                          (const char *)elf->bytes + strings->sh_offset, strings->sh_size};
}

lw_elf_table lw_elf_table_of(const lw_elf *elf, Elf64_Word type)
{
    for (size_t i = 0; i < elf->section_count; i++)
        if (elf->sections[i].sh_type == type)
            return read_table(elf, &elf->sections[i]);
    return (lw_elf_table){0};
}

bool lw_elf_has_version(const lw_elf *elf, size_t index)
{
    for (size_t i = 0; i < elf->section_count; i++) {
        const Elf64_Shdr *section = &elf->sections[i];
        Elf64_Versym version;
        if (section->sh_type != SHT_GNU_versym || index >= section->sh_size / sizeof version ||
            !has_bytes(elf, section->sh_offset, section->sh_size))
            continue;
        memcpy(&version, elf->bytes + section->sh_offset + index * sizeof version, sizeof version);
        return version > VER_NDX_GLOBAL;
    }
    return false;
}

const char *lw_elf_text(const lw_elf_table *table, uint64_t offset)
{
    return offset < table->strings_size ? table->strings + offset : "";
}

const Elf64_Sym *lw_elf_symbol(const lw_elf *elf, Elf64_Word type, const char *name)
{
    lw_elf_table table = lw_elf_table_of(elf, type);
    const Elf64_Sym *symbols = table.items;
    for (size_t i = 0; i < table.count; i++)
        if (symbols[i].st_shndx != SHN_UNDEF &&
            strcmp(lw_elf_text(&table, symbols[i].st_name), name) == 0)
            return &symbols[i];
    return NULL;
}
