/* Opening a page and closing it again costs several times as much as the fault itself. So a page
 * that is opened often is moved into shared memory, where it has a second address, its mirror, that
 * is never protected. An access that is made there needs no system call. */
#include "stress/check/recorder/parts.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* Making a mirror costs about as much as this many openings. */
enum { OFTEN = 20, MIRRORS = 1024 };

/* Fixed, lest the moment when they are first needed should change the plugin's addresses. */
#define FIRST_MIRROR ((uintptr_t)0x2c << 40)

/* A page can have only one of the places, and keeps it once it has its mirror there. */
typedef struct candidate {
    uintptr_t page;
    unsigned openings;
    bool mirrored;
    uint8_t protection; /* of the page, once it is mirrored */
} candidate;

static candidate candidates[MIRRORS];

static candidate *candidate_for(uintptr_t address)
{
    return &candidates[address / PAGE % MIRRORS];
}

static uintptr_t mirror_for(uintptr_t address)
{
    return FIRST_MIRROR + address % ((uintptr_t)MIRRORS * PAGE);
}

static bool map_at(uintptr_t start, size_t size, unsigned flags)
{
    uintptr_t request[] = {start,         size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS,
                           (uintptr_t)-1, 0};
    return (uintptr_t)system_call(SYS_mmap, request) == start;
}

static bool make_mirror(uintptr_t page)
{
    static bool reserved;
    if (!reserved && !(reserved = map_at(FIRST_MIRROR, (size_t)MIRRORS * PAGE,
                                         MAP_SHARED | MAP_FIXED_NOREPLACE)))
        return false;
    memcpy(pointer_to(mirror_for(page)), pointer_to(page), PAGE);
    /* With an old size of 0, this maps the same memory again. */
    uintptr_t request[] = {mirror_for(page), 0, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, page, 0};
    return (uintptr_t)system_call(SYS_mremap, request) == page;
}

void mirror_if_busy(uintptr_t page)
{
    candidate *it = candidate_for(page);
    if (it->mirrored)
        return;
    if (it->page != page)
        *it = (candidate){.page = page};
    it->protection = PROT_READ | PROT_WRITE;
    if (++it->openings == OFTEN)
        it->mirrored = make_mirror(page);
}

uintptr_t mirror_of(uintptr_t address, size_t size)
{
    const candidate *it = candidate_for(address);
    return it->mirrored && address - it->page < PAGE && address - it->page + size <= PAGE
               ? mirror_for(address)
               : 0;
}

void mirrors_note_protection(uintptr_t start, uintptr_t end, int protection)
{
    for (size_t i = 0; i < MIRRORS && start + i * PAGE < end; i++) {
        candidate *it = candidate_for(start + i * PAGE);
        if (it->mirrored && it->page >= start && it->page < end)
            it->protection = (uint8_t)protection;
    }
}

bool is_mirrored_with(uintptr_t page, int protection)
{
    const candidate *it = candidate_for(page);
    return it->mirrored && it->page == page && it->protection == protection;
}

void mirrors_forget(uintptr_t start, uintptr_t end)
{
    for (candidate *each = candidates; each < candidates + MIRRORS; each++) {
        if (!each->mirrored || each->page + PAGE <= start || each->page >= end)
            continue;
        if (!map_at(each->page, PAGE, MAP_PRIVATE | MAP_FIXED))
            give_up(SNAG_UNFOLLOWED);
        memcpy(pointer_to(each->page), pointer_to(mirror_for(each->page)), PAGE);
        *each = (candidate){0};
    }
}
