/* A shared object's file, read by the addresses that its own code uses. */
#ifndef STRESS_CATALOGUE_MODULE_H
#define STRESS_CATALOGUE_MODULE_H

#include "stress/catalogue/relocations.h"

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct module {
    int descriptor;
    Elf *elf;
    bool is_x86_64;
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

/* The caller frees the items. */
relocations module_relocations(const module *file);

/* NULL if the loader stores no pointer at `slot`. */
const relocation *relocation_at(relocations all, uint64_t slot);

/* Where string literals are kept. */
extent module_literals(const module *file);

/* The names of the symbols and libraries that the loader sees. */
extent module_names(const module *file);

#endif
