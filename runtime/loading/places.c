#include "runtime/loading/places.h"

#include "runtime/rxpa/linked.h"
#include "runtime/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#define PATH_VARIABLE "CREXX_PROVIDER_PATH"
#define SUBDIRECTORY "providers"
#define SEPARATORS ":;"

enum { APPLICATION, GIVEN, ENVIRONMENT, EXECUTABLE, ORIGINS };

static const char *const ORIGIN_NAMES[] = {[APPLICATION] = "beside the application",
                                           [GIVEN] = "given by the host",
                                           [ENVIRONMENT] = ("from " PATH_VARIABLE),
                                           [EXECUTABLE] = "beside the executable"};

bool lw_is_provider_id(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!lw_is_alphanumeric(text[i]) && (i == 0 || !strchr("._-", text[i])))
            return false;
    return length > 0 && length + strlen(LW_PROVIDER_SUFFIX) <= NAME_MAX;
}

/* Room must be left for a file's name. */
static const char *check_length(size_t length)
{
    return length < PATH_MAX - NAME_MAX - 1 ? NULL : "its name is too long";
}

static const lw_provider_place *beside(lw_places *places, const char *file)
{
    char *directory = places->directory;
    if (!realpath(file, directory)) {
        snprintf(directory, PATH_MAX, "%s", file);
        places->place.problem = "that file cannot be found";
        return &places->place;
    }
    char *name = strrchr(directory, '/') + 1;
    places->place.problem = check_length((size_t)(name - directory) + strlen(SUBDIRECTORY));
    if (!places->place.problem)
        stpcpy(name, SUBDIRECTORY);
    return &places->place;
}

/* Takes an item off the list, unless only empty ones are left. To a shell those would be the
 * current directory. */
static bool take_item(lw_places *places)
{
    const char *item = places->list;
    while (*item && (strchr(SEPARATORS, *item) || lw_is_blank(*item)))
        item++;
    size_t length = strcspn(item, SEPARATORS);
    places->list = item + length;
    while (length > 1 && (lw_is_blank(item[length - 1]) || item[length - 1] == '/'))
        length--;
    snprintf(places->directory, PATH_MAX, "%.*s", (int)(length < PATH_MAX ? length : PATH_MAX),
             item);
    places->place.problem = *item == '/' ? check_length(length) : "it is not an absolute path";
    return length > 0;
}

const lw_provider_place *lw_places_next(lw_places *places)
{
    const lw_provider_options *search = places->search;
    while (!places->list || !take_item(places)) {
        places->list = NULL;
        if (places->next_origin == ORIGINS)
            return NULL;
        int origin = places->next_origin++;
        places->place = (lw_provider_place){places->directory, .origin = ORIGIN_NAMES[origin]};
        if (origin == APPLICATION && search && search->application)
            return beside(places, search->application);
        if (origin == GIVEN && search)
            places->list = search->paths;
        if (origin == ENVIRONMENT)
            places->list = secure_getenv(PATH_VARIABLE);
        /* Anyone can link a set-user-ID program into a directory of their own. */
        if (origin == EXECUTABLE && !getauxval(AT_SECURE))
            return beside(places, "/proc/self/exe");
    }
    return &places->place;
}

lw_status lw_list_provider_places(const lw_provider_options *search,
                                  void (*report)(void *data, const lw_provider_place *place),
                                  void *data)
{
    if (!report || (search && !LW_IS_WHOLE(search)))
        return LW_INVALID;
    lw_places places = {.search = search};
    for (const lw_provider_place *place; (place = lw_places_next(&places));)
        report(data, place);
    return LW_OK;
}

static void close_directory(DIR *const *directory)
{
    if (*directory)
        closedir(*directory);
}

static void list_directory(const char *name,
                           void (*report)(void *data, const char *id, const char *path), void *data)
{
    LW_CLEANUP(close_directory) DIR *directory = opendir(name);
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        const char *suffix = strrchr(entry->d_name, '.');
        size_t length = suffix ? (size_t)(suffix - entry->d_name) : 0;
        struct stat file;
        if (!suffix || strcmp(suffix, LW_PROVIDER_SUFFIX) != 0 ||
            !lw_is_provider_id(entry->d_name, length) ||
            fstatat(dirfd(directory), entry->d_name, &file, 0) != 0 || !S_ISREG(file.st_mode))
            continue;
        char id[NAME_MAX + 1] = "";
        char path[PATH_MAX];
        memcpy(id, entry->d_name, length);
        stpcpy(stpcpy(stpcpy(path, name), "/"), entry->d_name);
        report(data, id, path);
    }
}

lw_status lw_list_providers(const lw_provider_options *search,
                            void (*report)(void *data, const char *id, const char *path),
                            void *data)
{
    if (!report || (search && !LW_IS_WHOLE(search)))
        return LW_INVALID;
    for (const lw_linked *linked = lw_linked_first(); linked; linked = linked->next)
        report(data, linked->id, NULL);
    lw_places places = {.search = search};
    for (const lw_provider_place *place; (place = lw_places_next(&places));)
        if (!place->problem)
            list_directory(place->directory, report, data);
    return LW_OK;
}
