/* Blocks that a thread has finished with, kept for its next calls. Without them a large argument or
 * result would be new memory every time, and page faults would cost more than the call.
 *
 * A block is kept only if the thread has had to allocate its size again after freeing it. So what
 * is needed once goes straight back, and so does anything large that the host frees between calls.
 * Blocks are the allocator's own, and may be given to another thread's reserve. */
#ifndef LW_SESSIONS_RESERVE_H
#define LW_SESSIONS_RESERVE_H

#include "platform/compiler.h"
#include "platform/system.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Four sizes to each doubling, from 40 B to 64 MiB. */
enum { LW_SHELVES = 84 };

/* A reserve up to this size is not worth aging. */
enum { LW_SMALL_RESERVE = 1 << 20 };

typedef struct lw_shelf {
    struct lw_shelved *first;
    uint32_t count;
    uint32_t quota;
    uint32_t refused; /* blocks freed for want of quota; each lets a later miss raise it */
    uint32_t fewest;  /* the least `count` since the last review: so many were not needed */
} lw_shelf;

/* Zero is empty. */
typedef struct lw_reserve {
    size_t bytes;       /* on the shelves */
    size_t quota_bytes; /* that they have room for */
    bool is_used;
    unsigned calls; /* since the last review */
    lw_nanoseconds reviewed;
    lw_shelf shelves[LW_SHELVES];
} lw_reserve;

/* How much a block of at least that size can hold. */
size_t lw_reserve_round(size_t size);

/* NULL if there is no memory. */
void *lw_reserve_take(size_t size) __attribute__((malloc));

/* `size` is what the block was taken for, or what that rounds to. */
void lw_reserve_give(void *block, size_t size);

/* Now and then frees what has gone unused for a while. Gives whether much is left. */
bool lw_reserve_review(lw_reserve *reserve);

/* For the end of a call. Gives whether the next call must do it too, however little that needs. */
LW_INLINE bool lw_reserve_age(lw_reserve *reserve)
{
    return LW_UNLIKELY(reserve->quota_bytes > LW_SMALL_RESERVE) && lw_reserve_review(reserve);
}

#endif
