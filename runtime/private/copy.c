#include "runtime/private/private.h"

#include "runtime/private/memory_file.h"

#include <string.h>

static size_t offset_of(const lw_elf *file, const void *part)
{
    return (size_t)((const unsigned char *)part - file->bytes);
}

/* How much of the file the loader uses. Debugging information comes after that, and can be most of
 * it. */
static size_t loaded_size(const lw_elf *file)
{
    size_t size = offset_of(file, file->segments + file->segment_count);
    for (size_t i = 0; i < file->segment_count; i++) {
        const Elf64_Phdr *segment = &file->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_offset + segment->p_filesz > size)
            size = segment->p_offset + segment->p_filesz;
    }
    return size;
}

/* Has the copy use its own definitions, not the first in the process. That holds even for those
 * that C++ marks as unique, which would also keep it mapped for good. */
static void bind_to_itself(lw_memory_file *copy, const lw_elf *file)
{
    enum { BATCH = 128 };
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNSYM);
    const Elf64_Sym *symbols = table.items;
    for (size_t first = 0; first < table.count; first += BATCH) {
        Elf64_Sym batch[BATCH];
        size_t count = table.count - first < BATCH ? table.count - first : BATCH;
        memcpy(batch, symbols + first, count * sizeof *batch);
        for (Elf64_Sym *symbol = batch; symbol < batch + count; symbol++) {
            if (ELF64_ST_BIND(symbol->st_info) == STB_GNU_UNIQUE)
                symbol->st_info =
                    (unsigned char)ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol->st_info));
            if (symbol->st_shndx != SHN_UNDEF &&
                ELF64_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT)
                symbol->st_other |= STV_PROTECTED;
        }
        lw_memory_file_put(copy, offset_of(file, symbols + first), batch, count * sizeof *batch);
    }
}

/* Otherwise whatever next asked for the library by name would be given this copy. */
static void drop_soname(lw_memory_file *copy, const lw_elf *file)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNAMIC);
    const Elf64_Dyn *entries = table.items;
    for (size_t i = 0; i < table.count; i++)
        if (entries[i].d_tag == DT_SONAME)
            lw_memory_file_put(copy, offset_of(file, &entries[i]), &(Elf64_Dyn){.d_tag = DT_SONAME},
                               sizeof *entries);
}

lw_status lw_private_open(lw_object *object, const lw_elf *file, const char *path,
                          lw_failure *failure)
{
    lw_status status = lw_private_load_libraries(file, path, failure);
    if (status != LW_OK)
        return status;
    lw_memory_file copy = lw_memory_file_create(path);
    lw_memory_file_put(&copy, 0, file->bytes, loaded_size(file));
    bind_to_itself(&copy, file);
    drop_soname(&copy, file);
    return lw_memory_file_load(&copy, object, file, failure);
}

void lw_private_free_runtime(const lw_object *object)
{
    void (*free_pool)(void) = lw_object_export(object, "_ZN9__gnu_cxx9__freeresEv");
    if (free_pool)
        free_pool();
}
