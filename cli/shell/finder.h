/* Which file has a procedure. A file's name need not tell, so files are listed in the sandbox: the
 * likely ones first, and each only once while it stays the same. No plugin code runs here. */
#ifndef CLI_SHELL_FINDER_H
#define CLI_SHELL_FINDER_H

#include "cli/shell/places.h"

typedef struct finder {
    places search;
    lw_load_options options; /* with --declare's declarations */
    bool unconfined;         /* as in sandbox_plan */
    catalogue *catalogues;   /* every listing, so that a VM can keep that of a file's old code */
    size_t catalogue_count;
} finder;

void finder_close(finder *index);

/* The first file with that procedure; else NULL, and `why` names the places and any near miss. */
offer *finder_procedure(finder *index, const char *name, problem *why);

/* The file at that path, or the first with that stem, id or namespace; else NULL. */
offer *finder_plugin(finder *index, const char *name, problem *why);

/* Gives the file a listing, which may be a failure. False if the sandbox cannot run. */
bool finder_list(finder *index, offer *file, problem *why);

/* Lists every file, and gives them in the order of the search, with a NULL last. The caller frees
 * the array. NULL on failure. */
offer **finder_list_all(finder *index, problem *why);

/* The procedure of exactly that name, else one but for letter case; else NULL. `listing` may be
 * NULL, here and below. */
const listed_proc *listing_find(const listed_plugin *listing, const char *name);

/* Whether that is the plugin's id, or one of its namespaces. */
bool listing_is_named(const listed_plugin *listing, const char *name);

#endif
