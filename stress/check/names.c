/* Places and events, in words. */
#include "stress/check/inquiry.h"
#include "stress/text/text.h"

#include <string.h>

module_role role_at(const desk *at, place where)
{
    unsigned index = realm_of(where) - REALM_MODULE;
    return index < MOST_MODULES ? at->runner.shared->modules[index].role : MODULE_HOST;
}

const char *module_path(const desk *at, place where)
{
    char *path = at->runner.shared->modules[realm_of(where) - REALM_MODULE].path;
    if (path[0])
        path[PATH_SIZE - 1] = '\0';
    return path;
}

symbols *symbols_for(desk *at, place where)
{
    unsigned index = realm_of(where) - REALM_MODULE;
    if (index >= MOST_MODULES)
        return NULL;
    /* What a call loads can differ from one trial to the next. */
    const char *path = module_path(at, where);
    if (!at->modules[index] || strcmp(path, at->module_paths[index]) != 0) {
        if (at->modules[index])
            symbols_close(at->modules[index]);
        at->module_paths[index] = pool_format(&at->lasting, "%s", path);
        at->modules[index] = symbols_open(at->module_paths[index], &at->lasting);
    }
    return at->modules[index];
}

const char *file_name(const desk *at, place file)
{
    trial *run = at->runner.shared;
    for (size_t i = 0; i < MOST_FILES; i++) {
        run->files[i].name[NAME_SIZE - 1] = '\0';
        if (run->files[i].address == file)
            return run->files[i].name;
    }
    return "a file";
}

static const char *import_name(desk *at, const event *made)
{
    const char *name = made->import ? at->runner.shared->imports[made->import - 1] : NULL;
    if (!name)
        return NULL;
    if (strncmp(name, "_Z", 2) == 0)
        return "a C++ library";
    return pool_format(&at->lasting, "%.*s", NAME_SIZE, name);
}

const event *block_holding(trace in, place address)
{
    for (const event *each = in.events; each < in.events + in.count; each++)
        if (each->kind == EVENT_BLOCK && address - each->address < each->size)
            return each;
    return NULL;
}

/* The static that leads to the block, through at most `depth` others; or 0. */
static place root_of(trace in, const event *block, unsigned depth)
{
    const event *holder = NULL;
    for (const event *each = in.events; each < in.events + in.count; each++) {
        if (!is_access(each) || each->size != sizeof(place) || each->marks & MARK_VAGUE ||
            each->value - block->address >= block->size || overlap(each, block))
            continue;
        if (realm_of(each->address) >= REALM_MODULE)
            return each->address;
        holder = holder ? holder : block_holding(in, each->address);
    }
    return holder && depth ? root_of(in, holder, depth - 1) : 0;
}

static const char *heap_name(desk *at, trace in, place address)
{
    const event *block = block_holding(in, address);
    place root = block ? root_of(in, block, 4) : 0;
    if (symbols_for(at, root))
        return symbols_name(symbols_for(at, root), offset_of(root));
    if (!block || role_at(at, block->site) == MODULE_HOST)
        return "heap";
    return pool_format(&at->lasting, "heap from %s", location_of(at, block).text);
}

const char *object_name(desk *at, trace in, const event *made)
{
    unsigned realm = realm_of(made->address);
    bool is_unwatched_object =
        made->import && made->kind == EVENT_UPDATE && !block_holding(in, made->address);
    if (realm == REALM_HEAP && !is_unwatched_object)
        return heap_name(at, in, made->address);
    if (realm == REALM_FILE)
        return pool_format(&at->lasting, "%s", file_name(at, made->address));
    symbols *owner = symbols_for(at, made->address);
    if (made->import && (!owner || role_at(at, made->address) == MODULE_RUNTIME))
        return import_name(at, made);
    return owner ? symbols_name(owner, offset_of(made->address)) : "process state";
}

check_location location_of(desk *at, const event *made)
{
    static const char *const verbs[EVENT_FORBIDDEN + 1] = {
        [EVENT_READ] = "reads",           [EVENT_WRITE] = "writes",
        [EVENT_UPDATE] = "updates",       [EVENT_ATOMIC] = "atomically updates",
        [EVENT_FREE] = "frees",           [EVENT_BLOCK] = "allocates",
        [EVENT_POINT] = "calls the host", [EVENT_FORBIDDEN] = "uses"};
    symbols *owner = symbols_for(at, made->site);
    check_location found =
        owner ? symbols_locate(owner, offset_of(made->site)) : (check_location){.text = "unknown"};
    if (role_at(at, made->pc) == MODULE_DEPENDENCY) {
        check_location inner = symbols_locate(symbols_for(at, made->pc), offset_of(made->pc));
        found = inner.file ? inner : found;
    }
    unsigned realm = realm_of(made->address);
    const char *verb = verbs[made->kind] ? verbs[made->kind] : "uses";
    const char *import = made->kind == EVENT_FREE ? NULL : import_name(at, made);
    if (!import)
        found.action = verb;
    else if (made->kind == EVENT_POINT || (realm != REALM_HEAP && realm < REALM_MODULE))
        found.action = pool_format(&at->lasting, "calls %s", import);
    else
        found.action = pool_format(&at->lasting, "%s, in %s", verb, import);
    return found;
}

const char *call_text(desk *at, const script_line *line)
{
    enum { LONGEST = 120 };
    size_t length = strlen(line->text);
    size_t kept = length > LONGEST ? character_start(line->text, LONGEST) : length;
    return pool_format(&at->lasting, "%.*s%s", (int)kept, line->text, kept < length ? "..." : "");
}
