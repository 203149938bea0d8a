#include "cli/shell/places.h"

#include "cli/memory.h"
#include "stress/count.h"
#include "stress/sandbox/sandbox.h"

#include <laneway/provider.h>

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *copy_of(const char *text)
{
    return text ? allocated(strdup(text)) : NULL;
}

static int compare_optional(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) : !other - !one;
}

bool has_plugin_suffix(const char *path)
{
    return fnmatch("*.rxplugin", path, FNM_CASEFOLD) == 0;
}

bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool is_same_time(struct timespec one, struct timespec other)
{
    return one.tv_sec == other.tv_sec && one.tv_nsec == other.tv_nsec;
}

bool is_same_content(const struct stat *one, const struct stat *other)
{
    return one->st_size == other->st_size && is_same_time(one->st_mtim, other->st_mtim);
}

void offer_look(offer *file)
{
    struct stat now;
    if (stat(file->path, &now) != 0)
        now = (struct stat){0};
    if (!is_same_file(&file->file, &now) || !is_same_content(&file->file, &now) ||
        !is_same_time(file->file.st_ctim, now.st_ctim))
        file->listing = NULL;
    file->file = now;
}

static bool is_stem_of(const char *file_name, const char *name, size_t length)
{
    return strncasecmp(file_name, name, length) == 0 &&
           (!file_name[length] || file_name[length] == '.');
}

bool offer_is_named(const offer *file, const char *name, size_t length)
{
    static const char *const prefixes[] = {"", "rx", "rx_"};
    const char *file_name = basename(file->path);
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        size_t skipped = strlen(prefixes[i]);
        if (strncasecmp(file_name, prefixes[i], skipped) == 0 &&
            is_stem_of(file_name + skipped, name, length))
            return true;
    }
    return false;
}

static int by_path(const void *left, const void *right)
{
    const offer *one = left;
    const offer *other = right;
    int sign = strcmp(one->path, other->path);
    return sign ? sign : compare_optional(one->declarations, other->declarations);
}

static void free_offer(void *data)
{
    offer *file = data;
    free(file->path);
    free(file->declarations);
    free(file);
}

/* Takes over the path. */
static offer *offer_at(places *search, char *path, const char *declarations)
{
    offer *fresh = allocated(malloc(sizeof *fresh));
    *fresh = (offer){.path = path, .declarations = copy_of(declarations)};
    offer *file = *(offer **)allocated(tsearch(fresh, &search->offers, by_path));
    if (file != fresh)
        free_offer(fresh);
    offer_look(file);
    return file;
}

/* One spelling for each folder. A file keeps its own name, by which a policy may know it. */
static char *locate(const char *name, const char *declarations)
{
    const char *home = getenv("HOME");
    char *path =
        home && strncmp(name, "~/", 2) == 0
            ? formatted("%s/%s", home, name + 2)
            : allocated(sandbox_locate(name, &(lw_load_options){.declarations = declarations}));
    struct stat status;
    char *slash = strrchr(path, '/');
    if (!slash || stat(path, &status) != 0)
        return path;
    bool is_folder = S_ISDIR(status.st_mode);
    char *folder = allocated(strndup(path, is_folder ? strlen(path) : (size_t)(slash - path)));
    char resolved[PATH_MAX];
    const char *real = realpath(folder, resolved) ? resolved : folder;
    char *located = is_folder ? allocated(strdup(real)) : formatted("%s/%s", real, slash + 1);
    free(folder);
    free(path);
    return located;
}

offer *places_offer(places *search, const char *name, const char *declarations)
{
    return offer_at(search, locate(name, declarations), declarations);
}

static void free_place(place *where)
{
    free(where->path);
    free(where->declarations);
    free(where->objection);
    free(where->offers);
}

/* Takes over the place's texts. Of two that are the same, the earlier stays. */
static void insert(places *search, size_t position, place added)
{
    for (size_t i = 0; i < search->count; i++) {
        place *known = &search->all[i];
        if (strcmp(known->path, added.path) != 0 ||
            compare_optional(known->declarations, added.declarations) != 0)
            continue;
        if (i < position) {
            free_place(&added);
            return;
        }
        free_place(known);
        memmove(known, known + 1, (--search->count - i) * sizeof *known);
        break;
    }
    search->all = allocated(reallocarray(search->all, search->count + 1, sizeof added));
    place *slot = &search->all[position];
    memmove(slot + 1, slot, (search->count++ - position) * sizeof added);
    *slot = added;
}

void places_prefer(places *search, const offer *file)
{
    insert(search, 0,
           (place){.path = allocated(strdup(file->path)),
                   .declarations = copy_of(file->declarations)});
}

static void add_named(places *search, const char *name, const char *declarations)
{
    if (has_plugin_suffix(name))
        declarations = NULL;
    insert(search, search->count,
           (place){.path = locate(name, declarations), .declarations = copy_of(declarations)});
}

/* An empty entry does not stand for the current directory. */
static void add_list(places *search, const char *list, const char *declarations)
{
    const char *separators = access(list, F_OK) == 0 ? "" : ":;";
    char *copy = copy_of(list);
    char *rest;
    for (char *name = strtok_r(copy, separators, &rest); name;
         name = strtok_r(NULL, separators, &rest))
        add_named(search, name, declarations);
    free(copy);
}

static void add_provider_place(void *data, const lw_provider_place *found)
{
    places *search = data;
    if (found->problem)
        insert(search, search->count,
               (place){.path = allocated(strdup(found->directory)),
                       .objection = copy_of(found->problem)});
    else
        add_named(search, found->directory, NULL);
}

void places_open(places *search, words lists, const char *declarations)
{
    for (size_t i = 0; i < lists.count; i++)
        add_list(search, lists.items[i], declarations);
    lw_list_provider_places(NULL, add_provider_place, search);
}

void places_close(places *search)
{
    for (size_t i = 0; i < search->count; i++)
        free_place(&search->all[i]);
    free(search->all);
    tdestroy(search->offers, free_offer);
    *search = (places){0};
}

static int is_plugin_entry(const struct dirent *entry)
{
    return *entry->d_name != '.' && has_plugin_suffix(entry->d_name);
}

static void add_offer(place *where, offer *file)
{
    where->offers = allocated(reallocarray(where->offers, where->count + 1, sizeof file));
    where->offers[where->count++] = file;
}

void places_look(places *search, place *where)
{
    where->count = 0;
    if (where->objection)
        return;
    struct dirent **entries = NULL;
    bool is_soname = *where->path != '/';
    int count = is_soname ? -1 : scandir(where->path, &entries, is_plugin_entry, alphasort);
    where->is_folder = count >= 0;
    where->error = where->is_folder || is_soname || errno == ENOTDIR ? 0 : errno;
    if (!where->is_folder && !where->error)
        add_offer(where, offer_at(search, copy_of(where->path), where->declarations));

    for (int i = 0; i < count; i++) {
        offer *file = offer_at(search, formatted("%s/%s", where->path, entries[i]->d_name), NULL);
        if (S_ISREG(file->file.st_mode))
            add_offer(where, file);
        free(entries[i]);
    }
    free(entries);
}
