/* A shared object's file, read by the addresses that its own code uses. */
#ifndef STRESS_CATALOGUE_MODULE_H
#define STRESS_CATALOGUE_MODULE_H

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct relocation {
    uint64_t slot;
    uint64_t target; /* 0 if it is in another module */
} relocation;

typedef struct module {
    int descriptor;
    Elf *elf;
    bool is_x86_64;
    relocation *relocations; /* by slot, once one is needed */
    size_t relocation_count;
} module;

/* From an address to the end of its section. */
typedef struct extent {
    const unsigned char *bytes;
    size_t size; /* 0 if the file has nothing there */
    bool is_code;
} extent;

/* A file that cannot be read acts as an empty one. */
module module_open(const char *path);
void module_close(module *file);

extent module_at(const module *file, uint64_t address);

/* NULL if the loader stores no pointer at `slot`. */
const relocation *module_relocation(module *file, uint64_t slot);

/* Where string literals are kept. */
extent module_literals(const module *file);

/* The names of the symbols and libraries that the loader sees. */
extent module_names(const module *file);

#endif
