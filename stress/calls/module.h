/* A shared object's file, read by the addresses that its own code uses. */
#ifndef STRESS_CALLS_MODULE_H
#define STRESS_CALLS_MODULE_H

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

/* The address within the module that the loader will store at `slot`; 0 if there is none. */
uint64_t module_pointer(const module *file, uint64_t slot);

/* Where string literals are kept. */
extent module_literals(const module *file);

#endif
