/* Changing where a mapped library's calls of other libraries go. This is all that knows ELF. */
#ifndef LWL_IMPORTS_H
#define LWL_IMPORTS_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct lwl_mapping {
    uintptr_t base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
} lwl_mapping;

/* Where the library that dlopen gave is. */
lwl_mapping lwl_find_mapping(void *library);

bool lwl_mapping_contains(const lwl_mapping *mapping, uintptr_t address);

/* Gives how many of the library's references to `symbol` now go to `replacement`; or -1 and errno.
 */
int lwl_redirect(const lwl_mapping *mapping, const char *symbol, void (*replacement)(void));

#endif
