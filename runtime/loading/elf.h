/* What must be known of a shared object before the dynamic loader is given it. The loader would
 * run a non-plugin's constructors, take SIGBUS on a truncated file, and report a foreign one as
 * missing. This reads the few fields that it needs through <elf.h>, so that the library depends on
 * nothing but libc. */
#ifndef LW_RUNTIME_LOADING_ELF_H
#define LW_RUNTIME_LOADING_ELF_H

#include "runtime/failure.h"

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct lw_elf {
    const unsigned char *bytes;
    size_t size;
    const Elf64_Phdr *segments;
    size_t segment_count;
    const Elf64_Shdr *sections;
    size_t section_count; /* 0 in a file that has been stripped even of these */
} lw_elf;

/* Maps the file for reading, if it is a whole shared object for this architecture. */
lw_status lw_elf_open(lw_elf *elf, const char *path, lw_failure *failure);
void lw_elf_close(lw_elf *elf);

/* Go before any unmapping of a plugin's file, and after any mapping. The kernel orders two uses of
 * one address already, but ThreadSanitizer does not see the loader's, and would report a race. */
void lw_before_unmapping(void);
void lw_after_mapping(void);

/* A section of symbols or of dynamic entries, and the strings that they refer to. */
typedef struct lw_elf_table {
    const void *items;
    size_t count; /* 0 if the file has no such section, or it is damaged */
    const char *strings;
    size_t strings_size;
} lw_elf_table;

lw_elf_table lw_elf_table_of(const lw_elf *elf, Elf64_Word type);

/* Whether that symbol of its SHT_DYNSYM is tied to a version. */
bool lw_elf_has_version(const lw_elf *elf, size_t index);

/* Empty for an offset that is out of range. */
const char *lw_elf_text(const lw_elf_table *table, uint64_t offset);

/* The symbol of that name that the file defines in its SHT_DYNSYM or SHT_SYMTAB; or NULL. */
const Elf64_Sym *lw_elf_symbol(const lw_elf *elf, Elf64_Word type, const char *name);

#endif
