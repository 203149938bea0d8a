/* Which pages fault. A fault costs microseconds, so the watch tires: first of a page that is used
 * over and over, then of the whole step. Each lapse is an event, lest it be taken for a race. */
#include "stress/check/recorder/parts.h"

#include <limits.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { MOST_REGIONS = 256, MOST_OPEN = 32, TALLIES = 1024 };

static const unsigned stamina_of[] = {[REGION_STATIC] = 96 * WHOLE,
                                      [REGION_COPY] = 96 * WHOLE,
                                      [REGION_RUNTIME] = 16 * WHOLE,
                                      [REGION_HEAP] = 48 * WHOLE,
                                      [REGION_MAPPING] = 48 * WHOLE};
enum { STEP_STAMINA = 3000 * WHOLE, KEENNESS = 8 };

typedef struct region {
    uintptr_t start, end;
    region_kind kind;
    int protection; /* the runtime's data may be read unwatched until something writes to it */
} region;

typedef struct tally {
    uintptr_t page;
    unsigned era;
    unsigned reads, writes;
    int protection;
} tally;

static region regions[MOST_REGIONS];
static size_t region_count;
static tally tallies[TALLIES];
static unsigned era = 1;
static unsigned keenness = 1;
static unsigned spent;     /* in this step */
static bool lifted = true; /* everything is open */
static bool slack = true;  /* something is more open than its region says */

static _Thread_local uintptr_t open_pages[MOST_OPEN];
static _Thread_local size_t open_count;

/* The C library's wrapper could fault on its way here. */
static void protect(uintptr_t start, uintptr_t end, int protection)
{
    system_call(SYS_mprotect,
                (uintptr_t[ARGUMENT_REGISTERS]){start, end - start, (uintptr_t)protection});
    mirrors_note_protection(start, end, protection);
}

static region *region_of(uintptr_t address)
{
    for (size_t i = 0; i < region_count; i++)
        if (address >= regions[i].start && address < regions[i].end)
            return &regions[i];
    return NULL;
}

bool pages_hold(uintptr_t address)
{
    return region_of(address);
}

void pages_add(uintptr_t start, uintptr_t end, region_kind kind)
{
    region *added = region_of(start);
    uintptr_t from = added ? added->end : start;
    if (!added && region_count == MOST_REGIONS)
        return;
    if (!added)
        added = &regions[region_count++];
    *added = (region){start, end, kind, kind == REGION_RUNTIME ? PROT_READ : PROT_NONE};
    if (!lifted)
        protect(from, end, added->protection);
}

void pages_forget(uintptr_t start, uintptr_t end)
{
    for (size_t i = region_count; i-- > 0;) {
        if (start < regions[i].end && regions[i].start < end) {
            mirrors_forget(regions[i].start, regions[i].end);
            protect(regions[i].start, regions[i].end, PROT_READ | PROT_WRITE);
            regions[i] = regions[--region_count];
        }
    }
}

void pages_lift(void)
{
    for (size_t i = 0; !lifted && i < region_count; i++)
        protect(regions[i].start, regions[i].end, PROT_READ | PROT_WRITE);
    lifted = slack = true;
    open_count = 0;
}

static bool is_dozing(void)
{
    return spent > STEP_STAMINA * keenness * 2 / 3;
}

static bool is_asleep(void)
{
    return spent > STEP_STAMINA * keenness;
}

static int relaxed(int protection)
{
    return protection | (is_dozing() ? PROT_READ : 0);
}

static void tighten(void)
{
    if (is_asleep())
        return;
    lifted = slack = false;
    for (size_t i = 0; i < region_count; i++)
        protect(regions[i].start, regions[i].end, relaxed(regions[i].protection));
}

void pages_watch(void)
{
    if (lifted)
        tighten();
}

void pages_refresh(void)
{
    era++;
    if (slack)
        tighten();
}

void pages_begin_step(bool keen)
{
    keenness = keen ? KEENNESS : 1;
    slack |= is_dozing();
    spent = 0;
    thunks_rest(false);
    pages_refresh();
}

static tally *tally_of(uintptr_t page, const region *within)
{
    tally *found = &tallies[page / PAGE % TALLIES];
    if (found->page != page || found->era != era)
        *found = (tally){.page = page, .era = era, .protection = within->protection};
    return found;
}

void pages_open(uintptr_t address, bool writing)
{
    uintptr_t page = address & -(uintptr_t)PAGE;
    protect(page, page + PAGE, PROT_READ | PROT_WRITE);
    region *within = region_of(page);
    if (writing && within && within->protection != PROT_NONE && !muted) {
        within->protection = PROT_NONE;
        slack = true;
        era++;
    }
    /* What a plugin has mapped may be a file's, or may be moved whole. */
    if (within && within->kind != REGION_MAPPING && !lifted)
        mirror_if_busy(page);
    if (open_count < MOST_OPEN)
        open_pages[open_count++] = page;
    else
        slack = true;
}

void pages_close(void)
{
    while (open_count > 0) {
        uintptr_t page = open_pages[--open_count];
        const region *within = region_of(page);
        if (within && !lifted)
            protect(page, page + PAGE, relaxed(tally_of(page, within)->protection));
    }
}

/* Only where opening and closing the page would change nothing, so that the trace is the same
 * whenever the mirror was made. */
uintptr_t pages_bypass(uintptr_t address, size_t size, bool writing)
{
    uintptr_t page = address & -(uintptr_t)PAGE;
    const region *within = region_of(page);
    if (!within || (writing && within->protection != PROT_NONE) ||
        !is_mirrored_with(page, relaxed(tally_of(page, within)->protection)))
        return 0;
    return mirror_of(address, size);
}

static void lapse(uintptr_t page, bool of_writes)
{
    slack = true;
    record((event){.kind = EVENT_BLIND, .address = place_of(page), .value = of_writes}, 0, 0);
}

void pages_tire(uintptr_t address, bool writing, unsigned weight)
{
    uintptr_t page = address & -(uintptr_t)PAGE;
    const region *within = region_of(page);
    if (!within)
        return;
    tally *count = tally_of(page, within);
    unsigned stamina = stamina_of[within->kind];
    *(writing ? &count->writes : &count->reads) += weight;
    int protection =
        count->protection | (count->reads > stamina ? PROT_READ : 0) |
        (count->writes > (keenness > 1 && within->kind == REGION_STATIC ? UINT_MAX : stamina)
             ? PROT_READ | PROT_WRITE
             : 0);
    /* Nothing that goes unseen in one VM's own copy could order two VMs. */
    if (protection != count->protection && within->kind != REGION_RUNTIME &&
        within->kind != REGION_COPY)
        lapse(page, protection & PROT_WRITE);
    if (protection != count->protection && !lifted)
        pages_open(page, false); /* so that it closes no further than that */
    slack |= protection != within->protection;
    count->protection = protection;
    pages_spend(weight);
}

/* The step stops being watched for reads, and then altogether. */
void pages_spend(unsigned weight)
{
    bool was_dozing = is_dozing();
    bool was_asleep = is_asleep();
    spent += was_asleep ? 0 : weight;
    if (is_asleep() && !was_asleep) {
        lapse(0, true);
        recorded->snags |= SNAG_OUTRUN;
        pages_lift();
        thunks_rest(true);
    } else if (is_dozing() && !was_dozing) {
        lapse(0, false);
        tighten();
    }
}
