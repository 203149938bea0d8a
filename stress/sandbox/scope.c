#include "stress/sandbox/sandbox.h"

#include <stdlib.h>

typedef struct opening {
    scope *opened;
    words paths;
    const char *policy;
} opening;

static bool open_afresh(void *data, problem *why)
{
    const opening *job = data;
    scope_close(job->opened);
    return scope_open(job->opened, job->paths, job->policy, why);
}

bool sandbox_open_scope(scope *opened, words paths, const char *policy, problem *why)
{
    *opened = (scope){0};
    opening job = {opened, {.items = calloc(paths.count + 1, sizeof(char *))}, policy};
    bool ok = job.paths.items;
    for (; ok && job.paths.count < paths.count; job.paths.count++)
        ok = (job.paths.items[job.paths.count] = sandbox_absolute(paths.items[job.paths.count]));
    ok = ok ? sandbox_load(open_afresh, &job, why) : problem_no_memory(why);
    for (size_t i = 0; i < job.paths.count; i++)
        free(job.paths.items[i]);
    free(job.paths.items);
    return ok;
}
