#include "tests/resources/heap.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

volatile struct heap heap;

/* The parameters' names in libc's headers are reserved ones. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    static void *(*next)(size_t, size_t);
    if (!next)
        next = (void *(*)(size_t, size_t))dlsym(RTLD_NEXT, "aligned_alloc");
    heap.requests++;
    void *block = next(alignment, size);
    heap.bytes_in_use += malloc_usable_size(block);
    return block;
}

EXPORTED void free(void *block)
{
    static void (*next)(void *);
    if (!block)
        return;
    if (!next)
        next = (void (*)(void *))dlsym(RTLD_NEXT, "free");
    heap.bytes_in_use -= malloc_usable_size(block);
    next(block);
}

EXPORTED void *malloc(size_t size)
{
    return aligned_alloc(_Alignof(max_align_t), size);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return NULL;
    void *block = aligned_alloc(_Alignof(max_align_t), total);
    return block ? memset(block, 0, total) : NULL;
}

EXPORTED void *realloc(void *block, size_t size)
{
    void *moved = aligned_alloc(_Alignof(max_align_t), size);
    if (moved && block) {
        size_t old_size = malloc_usable_size(block);
        memcpy(moved, block, old_size < size ? old_size : size);
        free(block);
    }
    return moved;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
