/* The program's allocator, replaced by one that counts. For one thread. */
#ifndef TESTS_RESOURCES_HEAP_H
#define TESTS_RESOURCES_HEAP_H

#include <stddef.h>

struct heap {
    size_t requests;
    size_t bytes_in_use;
};

/* Volatile, because compilers assume that malloc changes nothing that a program can see. */
extern volatile struct heap heap;

#endif
