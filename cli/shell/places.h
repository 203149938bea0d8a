/* Where the shell looks for plugins, and the files that it finds there. */
#ifndef CLI_SHELL_PLACES_H
#define CLI_SHELL_PLACES_H

#include "stress/catalogue/catalogue.h"

#include <sys/stat.h>

/* A file that may be a plugin. There is one for each path and declarations, until places_close. */
typedef struct offer {
    char *path;                   /* absolute, or a soname */
    char *declarations;           /* if it is a C library; else NULL */
    struct stat file;             /* as last seen; zero if it is not there */
    const listed_plugin *listing; /* of that very file; NULL if it has not been listed */
    bool listed_alone;
} offer;

/* A folder or a single file. */
typedef struct place {
    char *path;
    char *declarations;
    char *objection; /* why it is never searched; else NULL */
    int error;       /* why it could not be read at the last look; else 0 */
    bool is_folder;
    offer **offers; /* by name */
    size_t count;
} place;

/* Starts as {0}. */
typedef struct places {
    place *all; /* in the order of the search */
    size_t count;
    void *offers; /* a tree for tsearch */
} places;

/* Adds what the lists name, and then the provider path. Given declarations, what is neither a
 * folder nor an .rxplugin is a C library. */
void places_open(places *search, words lists, const char *declarations);

void places_close(places *search);

/* Looks at what the place holds now. */
void places_look(places *search, place *where);

/* The file or soname as it is now. */
offer *places_offer(places *search, const char *name, const char *declarations);

/* Has later searches try the file first. */
void places_prefer(places *search, const offer *file);

/* Looks at the file again, and drops its listing if it has changed. */
void offer_look(offer *file);

/* Whether the first `length` bytes of `name` are the file's name or its stem, which may go without
 * the rx or rx_ that cRexx's begin with. Letter case does not count. */
bool offer_is_named(const offer *file, const char *name, size_t length);

bool has_plugin_suffix(const char *path);

bool is_same_file(const struct stat *one, const struct stat *other);

/* As far as size and time tell. */
bool is_same_content(const struct stat *one, const struct stat *other);

#endif
