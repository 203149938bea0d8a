#include "runtime/names.h"

#include "platform/memory.h"
#include "runtime/text.h"

#include <stdint.h>
#include <string.h>

/* FNV-1a over folded letters, so that names that differ only in case share a run of slots. */
static size_t home_slot(const lw_names *names, const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)lw_fold(*name)) * 16777619U;
    return hash & (names->capacity - 1);
}

static size_t next_slot(const lw_names *names, size_t slot)
{
    return (slot + 1) & (names->capacity - 1);
}

static void place(lw_names *names, struct lw_named named)
{
    size_t slot = home_slot(names, named.name);
    while (names->slots[slot].name)
        slot = next_slot(names, slot);
    names->slots[slot] = named;
    names->count++;
}

static bool grow(lw_names *names)
{
    lw_names larger = {.capacity = names->capacity ? 2 * names->capacity : 16};
    larger.slots = lw_allocate_zeroed(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t slot = 0; slot < names->capacity; slot++)
        if (names->slots[slot].name)
            place(&larger, names->slots[slot]);
    lw_free(names->slots);
    *names = larger;
    return true;
}

bool lw_names_add(lw_names *names, const char *name, void *thing)
{
    if (2 * (names->count + 1) >= names->capacity && !grow(names))
        return false;
    place(names, (struct lw_named){name, thing});
    return true;
}

bool lw_names_search(const lw_names *names, const char *name, lw_match *match)
{
    if (names->count == 0 || match->exact)
        return false;
    bool improved = false;
    for (size_t slot = home_slot(names, name); names->slots[slot].name;
         slot = next_slot(names, slot)) {
        struct lw_named named = names->slots[slot];
        if (strcmp(name, named.name) == 0) {
            *match = (lw_match){.best = named, .exact = true};
            return true;
        }
        if (!lw_spells(name, strlen(name), named.name))
            continue;
        if (!match->best.name) {
            match->best = named;
            improved = true;
        } else if (strcmp(match->best.name, named.name) != 0) {
            match->ambiguous = true;
        }
    }
    return improved;
}

bool lw_names_contain(const lw_names *names, const char *name)
{
    lw_match match = {0};
    lw_names_search(names, name, &match);
    return match.exact;
}

void lw_names_free(lw_names *names)
{
    lw_free(names->slots);
    *names = (lw_names){0};
}
