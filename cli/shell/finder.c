#include "cli/shell/finder.h"

#include "cli/memory.h"
#include "cli/shell/interrupts.h"
#include "stress/catalogue/module.h"
#include "stress/catalogue/sanitizer.h"
#include "stress/text/names.h"

#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each file in a sandbox lengthens the time that one of them may hang for. */
enum { LISTED_TOGETHER = 16, LONGEST_SHOWN = 200 };

typedef enum fit { NO_FIT, FITS_BUT_FOR_CASE, FITS } fit;

typedef struct quest {
    const char *name;
    size_t stem_length; /* how much of the name may be a file's stem */
    fit (*fit_of)(const listed_plugin *listing, const char *name);
    offer *found;
    fit best;
    const offer *suspect; /* a likely file that does not load */
} quest;

void finder_close(finder *index)
{
    places_close(&index->search);
    for (size_t i = 0; i < index->catalogue_count; i++)
        catalogue_free(&index->catalogues[i]);
    free(index->catalogues);
}

const listed_proc *listing_find(const listed_plugin *listing, const char *name)
{
    const listed_proc *found = NULL;
    for (size_t i = 0; listing && i < listing->info.proc_count; i++) {
        const listed_proc *each = &listing->procs[i];
        if (strcmp(each->info.name, name) == 0)
            return each;
        if (!found && strcasecmp(each->info.name, name) == 0)
            found = each;
    }
    return found;
}

bool listing_is_named(const listed_plugin *listing, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; listing && i < listing->info.proc_count; i++) {
        const char *procedure = listing->procs[i].info.name;
        if (strncasecmp(procedure, name, length) == 0 && procedure[length] == '.')
            return true;
    }
    return listing && listing->info.id && strcasecmp(listing->info.id, name) == 0;
}

static bool await_listing(int descriptor)
{
    while (!signal_pending(SIGINT))
        if (await_ready(descriptor, POLLIN))
            return true;
    return false;
}

/* The files have the same declarations. */
static bool list_together(finder *index, offer **files, size_t count, problem *why)
{
    char *paths[LISTED_TOGETHER];
    for (size_t i = 0; i < count; i++)
        paths[i] = files[i]->path;
    catalogue_plan plan = {.paths = {paths, count},
                           .options = index->options,
                           .unconfined = index->unconfined,
                           .without_addresses = true,
                           .await = await_listing};
    plan.options.declarations = files[0]->declarations;

    index->catalogues =
        allocated(reallocarray(index->catalogues, index->catalogue_count + 1, sizeof(catalogue)));
    catalogue *listed = &index->catalogues[index->catalogue_count++];
    catalogue_read(listed, &plan, why);
    if (listed->count < count)
        return false;
    for (size_t i = 0; i < count; i++) {
        files[i]->listing = &listed->plugins[i];
        files[i]->listed_alone = count == 1;
    }
    return true;
}

/* A failure in company may have been a neighbour's doing. */
bool finder_list(finder *index, offer *file, problem *why)
{
    return (file->listing && (file->listed_alone || !file->listing->failure)) ||
           list_together(index, &file, 1, why);
}

static bool list_place(finder *index, const place *where, problem *why)
{
    offer *batch[LISTED_TOGETHER];
    size_t count = 0;
    for (size_t i = 0; i < where->count; i++) {
        offer *file = where->offers[i];
        if (file->listing)
            continue;
        if (!sanitizer_missing((words){&file->path, 1}).plugin)
            batch[count++] = file;
        else if (!finder_list(index, file, why))
            return false;
        if (count == LISTED_TOGETHER && !list_together(index, batch, count, why))
            return false;
        count %= LISTED_TOGETHER;
    }
    return count == 0 || list_together(index, batch, count, why);
}

offer **finder_list_all(finder *index, problem *why)
{
    offer **all = allocated(calloc(1, sizeof *all));
    size_t count = 0;
    for (size_t i = 0; i < index->search.count; i++) {
        place *where = &index->search.all[i];
        places_look(&index->search, where);
        if (!list_place(index, where, why)) {
            free(all);
            return NULL;
        }
        size_t earlier = count;
        all = allocated(reallocarray(all, count + where->count + 1, sizeof *all));
        for (size_t j = 0; j < where->count; j++) {
            size_t same = 0;
            while (same < earlier && all[same] != where->offers[j])
                same++;
            if (same == earlier)
                all[count++] = where->offers[j];
        }
        all[count] = NULL;
    }
    return all;
}

/* A plugin registers its procedures by name, and few make those names up as they run. */
static bool mentions(const offer *file, const char *name)
{
    module opened = module_open(file->path);
    extent literals = module_literals(&opened);
    size_t length = strlen(name);
    int first = tolower((unsigned char)*name);
    bool found = false;
    for (size_t at = 0; !found && at + length <= literals.size; at++)
        found = tolower(literals.bytes[at]) == first &&
                strncasecmp((const char *)literals.bytes + at, name, length) == 0;
    module_close(&opened);
    return found;
}

static void consider(quest *wanted, offer *file)
{
    fit how = wanted->fit_of(file->listing, wanted->name);
    if (how > wanted->best) {
        wanted->best = how;
        wanted->found = file;
    }
}

static bool has_likely_name(const quest *wanted, const offer *file)
{
    return offer_is_named(file, wanted->name, wanted->stem_length);
}

static bool has_likely_contents(const quest *wanted, const offer *file)
{
    if (file->listing && !file->listing->failure)
        return wanted->fit_of(file->listing, wanted->name) != NO_FIT;
    return mentions(file, wanted->name);
}

static bool try_likely(finder *index, const place *where, quest *wanted,
                       bool (*is_likely)(const quest *, const offer *), problem *why)
{
    if (wanted->found)
        return true;
    for (size_t i = 0; i < where->count && wanted->best != FITS; i++) {
        offer *file = where->offers[i];
        if (!is_likely(wanted, file))
            continue;
        if (!finder_list(index, file, why))
            return false;
        if (file->listing->failure && !wanted->suspect)
            wanted->suspect = file;
        consider(wanted, file);
    }
    return true;
}

static bool try_the_rest(finder *index, const place *where, quest *wanted, problem *why)
{
    if (wanted->found)
        return true;
    if (!list_place(index, where, why))
        return false;
    for (size_t i = 0; i < where->count; i++)
        consider(wanted, where->offers[i]);
    return true;
}

/* Gives false only if the search could not be made. */
static bool pursue(finder *index, quest *wanted, problem *why)
{
    for (size_t i = 0; i < index->search.count && !wanted->found; i++) {
        place *where = &index->search.all[i];
        places_look(&index->search, where);
        if (!try_likely(index, where, wanted, has_likely_name, why) ||
            !try_likely(index, where, wanted, has_likely_contents, why) ||
            !try_the_rest(index, where, wanted, why))
            return false;
    }
    return true;
}

/* `told` is a failure that the message already has, or NULL. */
static void append_place(const place *where, const problem *told, problem *why)
{
    size_t failures = 0;
    const problem *failure = NULL;
    for (size_t i = 0; i < where->count; i++) {
        const listed_plugin *listing = where->offers[i]->listing;
        if (listing && listing->failure) {
            failure = listing->failure;
            failures++;
        }
    }
    problem_append(why, "%s", where->path);
    if (where->objection || where->error)
        problem_append(why, " (%s)", where->objection ? where->objection : strerror(where->error));
    else if (!where->is_folder && failure)
        problem_append(why, " (%s)", failure == told ? "it did not load" : failure->text);
    else if (failures)
        problem_append(why, " (%zu of %zu files did not load; :list says why)", failures,
                       where->count);
    else if (where->count == 0)
        problem_append(why, " (no .rxplugin files)");
}

static void append_search(const finder *index, const quest *wanted, problem *why)
{
    const problem *failure = wanted->suspect ? wanted->suspect->listing->failure : NULL;
    if (failure) {
        problem_append(why, "; %s", failure->text);
        why->kind = PROBLEM_LOAD;
        why->status = failure->status;
    }
    for (size_t i = 0; i < index->search.count; i++) {
        problem_append(why, i ? ", " : "; looked in ");
        append_place(&index->search.all[i], failure, why);
    }
}

static const char *name_in_list(const void *data, size_t position)
{
    const words *names = data;
    return position < names->count ? names->items[position] : NULL;
}

static bool append_near_misses(finder *index, const char *name, problem *why)
{
    problem ignored;
    offer **all = finder_list_all(index, &ignored);
    words names = {0};
    for (offer **file = all; file && *file; file++) {
        const listed_plugin *listing = (*file)->listing;
        size_t count = listing ? listing->info.proc_count : 0;
        names.items = allocated(reallocarray(names.items, names.count + count + 1, sizeof(char *)));
        for (size_t i = 0; i < count; i++)
            names.items[names.count++] = (char *)listing->procs[i].info.name;
    }
    bool any = suggest_names(name, name_in_list, &names, why);
    free(names.items);
    free(all);
    return any;
}

static fit fit_of_procedure(const listed_plugin *listing, const char *name)
{
    const listed_proc *proc = listing_find(listing, name);
    if (!proc)
        return NO_FIT;
    return strcmp(proc->info.name, name) == 0 ? FITS : FITS_BUT_FOR_CASE;
}

offer *finder_procedure(finder *index, const char *name, problem *why)
{
    quest wanted = {.name = name, .stem_length = strcspn(name, "."), .fit_of = fit_of_procedure};
    if (!pursue(index, &wanted, why) || wanted.found)
        return wanted.found;
    problem_set(why, PROBLEM_PROCEDURE, "no procedure is named '%.*s'", LONGEST_SHOWN, name);
    why->status = LW_NOT_FOUND;
    append_search(index, &wanted, why);
    if (access(name, R_OK) == 0)
        problem_append(why, "; a script goes on standard input, and a plugin after -P or :load");
    else if (strlen(name) > LONGEST_SHOWN || !append_near_misses(index, name, why))
        problem_append(why, "; -P adds a place");
    return NULL;
}

static fit fit_of_plugin(const listed_plugin *listing, const char *name)
{
    return listing_is_named(listing, name) ? FITS : NO_FIT;
}

static offer *find_by_stem(finder *index, const char *name)
{
    for (size_t i = 0; i < index->search.count; i++) {
        place *where = &index->search.all[i];
        places_look(&index->search, where);
        for (size_t j = 0; j < where->count; j++)
            if (offer_is_named(where->offers[j], name, strlen(name)))
                return where->offers[j];
    }
    return NULL;
}

offer *finder_plugin(finder *index, const char *name, problem *why)
{
    const char *declarations = has_plugin_suffix(name) ? NULL : index->options.declarations;
    bool is_path = strchr(name, '/') || (strchr(name, '.') && access(name, F_OK) == 0);
    offer *file = is_path ? NULL : find_by_stem(index, name);
    if (file)
        return file;
    if (is_path || (declarations && strstr(name, ".so")))
        return places_offer(&index->search, name, declarations);

    quest wanted = {.name = name, .stem_length = strlen(name), .fit_of = fit_of_plugin};
    if (!pursue(index, &wanted, why) || wanted.found)
        return wanted.found;
    problem_set(why, PROBLEM_LOAD, "no plugin has the file name, id or namespace '%.*s'",
                LONGEST_SHOWN, name);
    append_search(index, &wanted, why);
    return NULL;
}
