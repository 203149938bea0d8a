/* The pointers that the loader stores in a module, by the addresses that its own code uses. */
#ifndef STRESS_CATALOGUE_RELOCATIONS_H
#define STRESS_CATALOGUE_RELOCATIONS_H

#include <stddef.h>
#include <stdint.h>

typedef struct relocation {
    uint64_t slot;
    uint64_t target; /* 0 if it is in another module */
} relocation;

typedef struct relocations {
    relocation *items; /* by slot */
    size_t count;
} relocations;

#endif
