/* What a plugin uses beyond its own statics and heap, and so what a copy of it would still share.
 */
#include "stress/check/functions.h"
#include "stress/check/inquiry.h"
#include "stress/count.h"

#include <string.h>

bool is_system_library(const char *path)
{
    static const char *const parts_of_libc[] = {
        "ld-linux", "ld-musl",       "libanl.so",    "libatomic.so", "libdl.so",   "libnsl.so",
        "libnss_",  "libpthread.so", "libresolv.so", "librt.so",     "libutil.so", "libmvec.so"};
    for (size_t i = 0; i < COUNT(parts_of_libc); i++)
        if (strncmp(basename(path), parts_of_libc[i], strlen(parts_of_libc[i])) == 0)
            return true;
    return is_runtime_library(path);
}

/* The caller of a procedure answers for the files that it names. */
static bool is_named_in(const script *calls, const char *file)
{
    for (const script_line *line = calls->lines; line < calls->lines + calls->count; line++)
        for (size_t i = 1; i < line->call.count; i++)
            if (*line->call.items[i] && strncmp(file, line->call.items[i], NAME_SIZE - 1) == 0)
                return true;
    return false;
}

static bool is_process_state(const desk *at, const event *change)
{
    unsigned realm = realm_of(change->address);
    if (realm == REALM_FILE)
        return !is_named_in(&at->about->calls, file_name(at, change->address));
    if (role_at(at, change->address) == MODULE_RUNTIME)
        return role_at(at, change->pc) >= MODULE_DEPENDENCY;
    return realm == REALM_STATE && !(change->marks & MARK_VAGUE);
}

void note_reach(desk *at, trace in, const event *change)
{
    subject *about = at->about;
    if (!about->process_state && is_process_state(at, change))
        about->process_state = object_name(at, in, change);
    place owner = realm_of(change->address) == REALM_HEAP ? change->pc : change->address;
    if (!about->library && !(change->marks & MARK_VAGUE) && role_at(at, owner) == MODULE_DEPENDENCY)
        about->library = pool_format(&at->lasting, "%s", basename(module_path(at, owner)));
}

const char *unsafe_import(const needs *of)
{
    /* The recorder knows these by their system calls. */
    const words of_process = {(char *[]){"chdir", "fchdir", "umask"}, 3};
    for (size_t i = 0; i < of->functions.count; i++) {
        role what = function_named(of->functions.items[i]).role;
        if (what == ROLE_CHANGES || what == ROLE_SETS || what == ROLE_LOADS ||
            has_word(of_process, of->functions.items[i]))
            return of->functions.items[i];
    }
    return NULL;
}

bool has_word(words list, const char *word)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i], word) == 0)
            return true;
    return false;
}

static void add_libraries(words *to, words more, pool **memory)
{
    for (size_t i = 0; i < more.count; i++)
        if (!is_system_library(more.items[i]) && !has_word(*to, basename(more.items[i])))
            POOL_APPEND(memory, to->items, to->count, basename(more.items[i]));
}

/* The runner's latest trial shows where the loader found each. */
words libraries_of(desk *at, const needs *plugin)
{
    words found = {0};
    add_libraries(&found, plugin->libraries, &at->lasting);
    for (size_t i = 0; i < found.count; i++) {
        for (unsigned index = 0; index < MOST_MODULES; index++) {
            place module = place_in(REALM_MODULE + index, 0);
            if (strcmp(basename(module_path(at, module)), found.items[i]) == 0)
                add_libraries(&found, symbols_needs(symbols_for(at, module)).libraries,
                              &at->lasting);
        }
    }
    return found;
}
