/* The directories where providers are looked for. */
#ifndef LW_RUNTIME_LOADING_PLACES_H
#define LW_RUNTIME_LOADING_PLACES_H

#include <laneway/provider.h>

#include <limits.h>
#include <stdbool.h>

#define LW_PROVIDER_SUFFIX ".rxplugin"

/* Set `search`, which may be NULL, and leave the rest zero. */
typedef struct lw_places {
    const lw_provider_options *search;
    lw_provider_place place;
    int next_origin;
    const char *list; /* what is left of the one that is being read */
    char directory[PATH_MAX];
} lw_places;

/* The next place, until the next call; NULL after the last. */
const lw_provider_place *lw_places_next(lw_places *places);

/* Whether the `length` bytes at `text` are a provider's id, and so name no other directory. */
bool lw_is_provider_id(const char *text, size_t length);

#endif
