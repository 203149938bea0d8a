/* The host's own allocator. */
#ifndef LANEWAY_ALLOCATOR_H
#define LANEWAY_ALLOCATOR_H

#include <laneway/status.h>

#include <stddef.h>

/* Any thread may call these at any time until the process ends, and may release another's memory.
 * Neither may call Laneway. */
typedef struct lw_allocator {
    size_t size;
    /* NULL if there is no memory. `alignment` is a power of two up to 64, and `size` is not 0. */
    void *(*allocate)(void *data, size_t size, size_t alignment);
    void (*release)(void *data, void *memory); /* never given NULL */
    void *data;
} lw_allocator;

LW_BEGIN_DECLS

/* Has all of Laneway's memory come from `allocator`, which is copied. Once per process, before
 * anything has been allocated; later it gives LW_TOO_LATE. [any thread] */
LW_API lw_status lw_use_allocator(const lw_allocator *allocator);

/* A thread whose calls keep needing the same memory holds on to it between them, up to
 * LW_MAX_RESERVE and LW_MAX_ALL_RESERVES. This frees it, for a thread that is about to be idle. So
 * do lw_vm_destroy and the thread's end; and later calls free what has gone unused for a second.
 * [any thread] */
LW_API void lw_trim(void);

LW_END_DECLS

#endif
