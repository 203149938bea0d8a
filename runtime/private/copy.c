#include "runtime/private/private.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

/* Writes over the copy of that part of the file. */
static bool put(int copy, const lw_elf *file, const void *part, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(copy, (const char *)bytes + done, size - done,
                                 (off_t)(offset_of(file, part) + done));
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* Has the copy use its own definitions, not the first in the process. That holds even for those
 * that C++ marks as unique, which would also keep it mapped for good. */
static bool bind_to_itself(int copy, const lw_elf *file)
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
        if (!put(copy, file, symbols + first, batch, count * sizeof *batch))
            return false;
    }
    return true;
}

/* Otherwise whatever next asked for the library by name would be given this copy. */
static bool drop_soname(int copy, const lw_elf *file)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNAMIC);
    const Elf64_Dyn *entries = table.items;
    for (size_t i = 0; i < table.count; i++)
        if (entries[i].d_tag == DT_SONAME)
            return put(copy, file, &entries[i], &(Elf64_Dyn){.d_tag = DT_SONAME}, sizeof *entries);
    return true;
}

/* Whether it may need a library from its own folder that the process does not have yet. */
static bool needs_its_origin(const lw_elf *file)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNAMIC);
    const Elf64_Dyn *entries = table.items;
    bool has_origin = false;
    for (size_t i = 0; i < table.count; i++)
        if (entries[i].d_tag == DT_RUNPATH || entries[i].d_tag == DT_RPATH)
            has_origin |= strstr(lw_elf_text(&table, entries[i].d_un.d_val), "ORIGIN") != NULL;
    for (size_t i = 0; has_origin && i < table.count; i++)
        if (entries[i].d_tag == DT_NEEDED &&
            !lw_is_mapped(lw_elf_text(&table, entries[i].d_un.d_val)))
            return true;
    return false;
}

static lw_status open_copy(lw_object *object, const lw_elf *file, const char *path, int copy,
                           lw_failure *failure)
{
    /* Not "self", which to a debugger that reads the name would be the debugger. */
    char thread[64] = "";
    if (copy < 0 || !put(copy, file, file->bytes, file->bytes, loaded_size(file)) ||
        !bind_to_itself(copy, file) || !drop_soname(copy, file))
        return lw_fail(failure, errno == ENOMEM || errno == ENOSPC ? LW_NO_MEMORY : LW_NOT_PRIVATE,
                       "cannot make a private copy of %s: %s", path, strerror(errno));
    if (readlink("/proc/thread-self", thread, sizeof thread - 1) < 0)
        return lw_fail(failure, LW_NOT_PRIVATE, "a private copy of %s needs /proc: %s", path,
                       strerror(errno));
    char name[sizeof thread + sizeof "/proc//fd/2147483647"];
    snprintf(name, sizeof name, "/proc/%s/fd/%d", thread, copy);
    return lw_object_open(object, file, path, name, failure);
}

lw_status lw_private_open(lw_object *object, const lw_elf *file, const char *path,
                          lw_failure *failure)
{
    /* A copy has no folder, so the original finds the libraries, and the copy has them by name. */
    lw_object original = {0};
    lw_status status =
        needs_its_origin(file) ? lw_object_open(&original, file, path, NULL, failure) : LW_OK;
    if (status == LW_OK) {
        char label[64]; /* for /proc/PID/maps */
        snprintf(label, sizeof label, "%s", strrchr(path, '/') + 1);
        int copy = memfd_create(label, MFD_CLOEXEC);
        status = open_copy(object, file, path, copy, failure);
        if (copy >= 0)
            close(copy);
    }
    lw_object_close(&original);
    return status;
}
