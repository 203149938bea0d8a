/* The numbers and strings that a procedure's code uses. A branch that is taken only for one rare
 * argument usually names it. */
#ifndef STRESS_GENERATOR_CONSTANTS_H
#define STRESS_GENERATOR_CONSTANTS_H

#include "stress/catalogue/catalogue.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_CONSTANTS = 96, CONSTANT_SIZE = 160 };

/* Different texts, each of printable UTF-8, nearest to the procedure's entry first. */
typedef struct constant_list {
    char items[MOST_CONSTANTS][CONSTANT_SIZE];
    size_t count;
} constant_list;

typedef struct constants {
    constant_list compared;    /* integers that something is tested against */
    constant_list mentioned;   /* the neighbours of those, and any other integers */
    constant_list reals;       /* as .float is written */
    constant_list words;       /* strings, and text that is compared as numbers */
    constant_list sentences;   /* strings that look like messages */
    constant_list descriptors; /* of methods, anywhere in the file */
} constants;

/* Follows the x86-64 code at `address` through its calls within the file. For address 0 or another
 * architecture, it takes the whole file's strings. `found` must start as zeros. */
void constants_find(constants *found, const listed_plugin *plugin, uint64_t address);

#endif
