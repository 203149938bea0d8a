/* This copy of the library in its process, and any others. A program and each of its modules may
 * have linked one statically, with none of its symbols visible to the rest. */
#ifndef LW_PLATFORM_COPIES_H
#define LW_PLATFORM_COPIES_H

#include <stdbool.h>
#include <stdint.h>

/* Keeps the object that the address is in mapped for good. */
void lw_keep_mapped(const void *address);

/* Keeps the object that this copy is part of mapped for good. Plugins, ending threads and fork
 * all keep pointers into it. */
void lw_stay_mapped(void);

/* What one copy asks another. Every version keeps this form. */
typedef bool lw_has_file(uint64_t device, uint64_t inode);

/* Lets the other copies ask `ours` from now on, and asks each of them. */
bool lw_other_copy_has_file(lw_has_file *ours, uint64_t device, uint64_t inode);

#endif
