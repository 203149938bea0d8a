#include "platform/memory.h"

#include "platform/compiler.h"

#include <laneway/allocator.h>

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const lw_allocator libc;
static lw_allocator hosts;
static atomic_flag hosts_taken = ATOMIC_FLAG_INIT;

/* Set once, by the host or by the first allocation, whichever comes first. */
static _Atomic(const lw_allocator *) chosen;

static const lw_allocator *choose(const lw_allocator *candidate)
{
    const lw_allocator *allocator = atomic_load_explicit(&chosen, memory_order_acquire);
    if (LW_UNLIKELY(!allocator) && atomic_compare_exchange_strong(&chosen, &allocator, candidate))
        return candidate;
    return allocator;
}

lw_status lw_use_allocator(const lw_allocator *allocator)
{
    if (!allocator || !LW_IS_WHOLE(allocator) || !allocator->allocate || !allocator->release)
        return LW_INVALID;
    if (atomic_flag_test_and_set(&hosts_taken))
        return LW_TOO_LATE;
    hosts = *allocator;
    return choose(&hosts) == &hosts ? LW_OK : LW_TOO_LATE;
}

void *lw_allocate_aligned(size_t size, size_t alignment)
{
    if (choose(&libc) == &hosts)
        return hosts.allocate(hosts.data, size, alignment);
    return alignment > alignof(max_align_t) ? aligned_alloc(alignment, size) : malloc(size);
}

void *lw_allocate(size_t size)
{
    return lw_allocate_aligned(size, alignof(max_align_t));
}

void *lw_allocate_zeroed(size_t count, size_t size)
{
    size_t total = 0;
    void *memory = __builtin_mul_overflow(count, size, &total) ? NULL : lw_allocate(total);
    return memory ? memset(memory, 0, total) : NULL;
}

char *lw_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = lw_allocate(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void lw_free(const void *memory)
{
    if (!memory)
        return;
    if (choose(&libc) == &hosts)
        hosts.release(hosts.data, (void *)memory);
    else
        free((void *)memory);
}

bool lw_make_room(void *array, size_t count, size_t size)
{
    if (count & (count - 1))
        return true;
    void *old = NULL;
    void *larger = lw_allocate((count ? 2 * count : 1) * size);
    if (!larger)
        return false;
    memcpy(&old, array, sizeof old);
    if (count)
        memcpy(larger, old, count * size);
    lw_free(old);
    memcpy(array, &larger, sizeof larger);
    return true;
}
