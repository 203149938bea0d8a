/* All of the library's memory, from the host's allocator or else from libc's. */
#ifndef LW_PLATFORM_MEMORY_H
#define LW_PLATFORM_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the library may reuse memory without freeing it, or keep several values in one block.
 * Either would hide a use after free from AddressSanitizer. */
#if defined(__SANITIZE_ADDRESS__)
#define LW_RECYCLES 0
#elif defined(__has_feature)
#define LW_RECYCLES (!__has_feature(address_sanitizer))
#else
#define LW_RECYCLES 1
#endif

/* Each gives NULL if there is no memory. */
void *lw_allocate(size_t size) __attribute__((malloc));
void *lw_allocate_aligned(size_t size, size_t alignment) __attribute__((malloc));
void *lw_allocate_zeroed(size_t count, size_t size) __attribute__((malloc));
char *lw_copy_text(const char *text) __attribute__((malloc));

/* Makes room for one more item in the array whose pointer is at `array`. An array's capacity is its
 * count, rounded up to a power of two. */
bool lw_make_room(void *array, size_t count, size_t size);
#define LW_MAKE_ROOM(array, count) lw_make_room(&(array), count, sizeof *(array))

static inline size_t lw_round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Zeroed, and never freed. It is for constructors, which run before the host can choose an
 * allocator. One thread at a time may call it. */
void *lw_allocate_for_good(size_t size) __attribute__((malloc));

/* Takes NULL. */
void lw_free(const void *memory);

#endif
