#include "sessions/reserve.h"

#include "platform/memory.h"
#include "sessions/frames.h"

#include <laneway/allocator.h>
#include <laneway/limits.h>

#include <stdatomic.h>

enum { LEAST_BITS = 5, LARGEST = 1 << (LEAST_BITS + LW_SHELVES / 4) };

/* A review is due after this long; or after a call for every so many bytes, since by then aging the
 * reserve has cost about as much as filling it again would. */
static const lw_nanoseconds REVIEW_INTERVAL = 1000000000;
enum { BYTES_A_CALL = 32 };

/* The sum of every thread's excess. It guards no memory, so it is relaxed. */
static atomic_size_t all_excess;

typedef struct lw_shelved {
    struct lw_shelved *next;
} lw_shelved;

static bool has_shelf(size_t size)
{
    return LW_RECYCLES && size <= LARGEST;
}

/* The position of the size's top bit, and then its next two bits. */
static size_t shelf_for(size_t size)
{
    size_t last = size > 1 << LEAST_BITS ? size - 1 : 1 << LEAST_BITS;
    size_t top = 63 - (size_t)__builtin_clzll(last);
    return (top - LEAST_BITS) * 4 + (last >> (top - 2)) % 4;
}

static size_t size_on(size_t shelf)
{
    return (5 + shelf % 4) << (shelf / 4 + LEAST_BITS - 2);
}

size_t lw_reserve_round(size_t size)
{
    return has_shelf(size) ? size_on(shelf_for(size)) : size;
}

LW_INLINE void *pop(lw_reserve *reserve, size_t index)
{
    lw_shelf *shelf = &reserve->shelves[index];
    reserve->bytes -= size_on(index);
    lw_shelved *block = shelf->first;
    shelf->first = block->next;
    if (--shelf->count < shelf->fewest)
        shelf->fewest = shelf->count;
    return block;
}

static size_t excess_of(size_t quota_bytes)
{
    return quota_bytes > LW_SMALL_RESERVE ? quota_bytes - LW_SMALL_RESERVE : 0;
}

/* False, and no change, if that would pass the thread's limit or the process's. */
static bool set_quota_bytes(lw_reserve *reserve, size_t bytes)
{
    if (bytes > LW_MAX_RESERVE)
        return false;
    size_t old = excess_of(reserve->quota_bytes);
    size_t wanted = excess_of(bytes);
    size_t all = atomic_load_explicit(&all_excess, memory_order_relaxed);
    do {
        if (all - old + wanted > LW_MAX_ALL_RESERVES)
            return false;
    } while (wanted != old &&
             !atomic_compare_exchange_weak_explicit(&all_excess, &all, all - old + wanted,
                                                    memory_order_relaxed, memory_order_relaxed));
    reserve->quota_bytes = bytes;
    return true;
}

static LW_NOINLINE void *allocate(lw_reserve *reserve, size_t size)
{
    size = lw_reserve_round(size);
    lw_shelf *shelf = reserve && has_shelf(size) ? &reserve->shelves[shelf_for(size)] : NULL;
    if (shelf && shelf->refused > 0 && set_quota_bytes(reserve, reserve->quota_bytes + size)) {
        shelf->refused--;
        shelf->quota++;
    }
    void *block = lw_allocate(size);
    if (block || !reserve || reserve->bytes == 0)
        return block;
    lw_trim();
    return lw_allocate(size);
}

void *lw_reserve_take(size_t size)
{
    lw_reserve *reserve = lw_top->reserve;
    if (LW_LIKELY(reserve && has_shelf(size) && reserve->shelves[shelf_for(size)].first))
        return pop(reserve, shelf_for(size));
    return allocate(reserve, size);
}

void lw_reserve_give(void *block, size_t size)
{
    lw_reserve *reserve = lw_top->reserve;
    lw_shelf *shelf = reserve && has_shelf(size) ? &reserve->shelves[shelf_for(size)] : NULL;
    if (LW_LIKELY(shelf) && (lw_top->depth > 0 || reserve->bytes + size <= LW_SMALL_RESERVE)) {
        if (LW_LIKELY(shelf->count < shelf->quota)) {
            *(lw_shelved *)block = (lw_shelved){shelf->first};
            shelf->first = block;
            shelf->count++;
            reserve->bytes += size_on(shelf_for(size));
            return;
        }
        shelf->refused++;
        reserve->is_used = true;
    }
    lw_free(block);
}

/* Frees that many of a shelf's blocks, and lowers its quota to what is left. */
static void clear(lw_reserve *reserve, size_t index, uint32_t count)
{
    lw_shelf *shelf = &reserve->shelves[index];
    for (uint32_t i = 0; i < count; i++)
        lw_free(pop(reserve, index));
    set_quota_bytes(reserve, reserve->quota_bytes - (shelf->quota - shelf->count) * size_on(index));
    *shelf = (lw_shelf){shelf->first, shelf->count, .quota = shelf->count, .fewest = shelf->count};
}

bool lw_reserve_review(lw_reserve *reserve)
{
    lw_nanoseconds now = lw_now_roughly();
    if (++reserve->calls > reserve->quota_bytes / BYTES_A_CALL ||
        now - reserve->reviewed >= REVIEW_INTERVAL) {
        reserve->calls = 0;
        reserve->reviewed = now;
        for (size_t i = 0; i < LW_SHELVES; i++)
            clear(reserve, i, reserve->shelves[i].fewest);
    }
    return reserve->bytes > LW_SMALL_RESERVE;
}

void lw_trim(void)
{
    lw_reserve *reserve = lw_top->reserve;
    if (!reserve || !reserve->is_used)
        return;
    reserve->is_used = false;
    for (size_t i = 0; i < LW_SHELVES; i++)
        clear(reserve, i, reserve->shelves[i].count);
}
