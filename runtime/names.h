/* A table from names to things, searched exactly and without regard to case at once. */
#ifndef LW_RUNTIME_NAMES_H
#define LW_RUNTIME_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Zero is an empty table. */
typedef struct lw_names {
    struct lw_named {
        const char *name;
        void *thing;
    } * slots;
    size_t count;
    size_t capacity; /* 0 or a power of two, and over twice the count */
} lw_names;

/* The best that one or more searches for a name have found. Start it at zero. */
typedef struct lw_match {
    struct lw_named best;
    bool exact;
    bool ambiguous; /* several names match, and none exactly */
} lw_match;

/* The name is not copied, and is not yet in the table. False if memory is short. */
bool lw_names_add(lw_names *names, const char *name, void *thing);

/* Says whether this table improved on the match. */
bool lw_names_search(const lw_names *names, const char *name, lw_match *match);

bool lw_names_contain(const lw_names *names, const char *name);

void lw_names_free(lw_names *names);

static inline void *lw_matched(const lw_match *match)
{
    return match->ambiguous ? NULL : match->best.thing;
}

#endif
