/* Loading from the scratch folder what the user named from another. */
#include "stress/sandbox/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct opening {
    scope *opened;
    words paths;
    const lw_load_options *options;
} opening;

bool sandbox_load(bool (*load)(void *data, problem *why), void *data, problem *why)
{
    if (!sandbox_move_to_scratch(why))
        return false;
    bool loaded = load(data, why);
    if (loaded || why->status != LW_UNRESOLVED || chdir(sandbox_first_directory()) != 0)
        return loaded;
    loaded = load(data, why);
    return sandbox_move_to_scratch(why) && loaded;
}

char *sandbox_locate(const char *path, const lw_load_options *options)
{
    char *whole;
    if (*path == '/')
        return strdup(path);
    if (asprintf(&whole, "%s/%s", sandbox_first_directory(), path) < 0)
        return NULL;
    if (options && options->declarations && !strchr(path, '/') && access(whole, F_OK) != 0)
        memcpy(whole, path, strlen(path) + 1);
    return whole;
}

static bool open_afresh(void *data, problem *why)
{
    const opening *job = data;
    scope_close(job->opened);
    return scope_open(job->opened, job->paths, job->options, why);
}

bool sandbox_open_scope(scope *opened, words paths, const lw_load_options *options, problem *why)
{
    *opened = (scope){0};
    opening job = {opened, {.items = calloc(paths.count + 1, sizeof(char *))}, options};
    bool ok = job.paths.items;
    for (; ok && job.paths.count < paths.count; job.paths.count++)
        ok = (job.paths.items[job.paths.count] =
                  sandbox_locate(paths.items[job.paths.count], options));
    ok = ok ? sandbox_load(open_afresh, &job, why) : problem_no_memory(why);
    for (size_t i = 0; i < job.paths.count; i++)
        free(job.paths.items[i]);
    free(job.paths.items);
    return ok;
}

bool sandbox_locate_all(words paths, const lw_load_options *options, problem *why)
{
    for (size_t i = 0; i < paths.count; i++)
        if (!(paths.items[i] = sandbox_locate(paths.items[i], options)))
            return problem_no_memory(why);
    return true;
}
