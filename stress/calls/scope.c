#include "stress/calls/scope.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMPARED = 128, MOST_SUGGESTIONS = 4 };

bool scope_open(scope *opened, words paths, const lw_load_options *options, problem *why)
{
    *opened = (scope){.plugins = calloc(paths.count + 1, sizeof(lw_plugin *))};
    if (!opened->plugins || lw_vm_create(NULL, &opened->vm) != LW_OK)
        return problem_no_memory(why);

    lw_status status = lw_load_all(opened->vm, paths.count, (const char *const *)paths.items,
                                   options, opened->plugins);
    if (status != LW_OK)
        return problem_from_vm(why, PROBLEM_LOAD, opened->vm, status);
    opened->count = paths.count;
    return true;
}

void scope_close(scope *opened)
{
    if (opened->vm)
        lw_vm_destroy(opened->vm);
    free(opened->plugins);
    *opened = (scope){0};
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, without regard to case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_COMPARED + 1];
    size_t length = strnlen(b, LONGEST_COMPARED);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differs = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
            size_t best = least(diagonal + differs, least(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

const char *without_namespace(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* The name of the scope's procedure at `index`, counting through its plugins; NULL past the end. */
static const char *name_in_scope(const void *data, size_t index)
{
    const scope *where = data;
    for (size_t i = 0; i < where->count; i++) {
        lw_proc *proc = lw_plugin_proc(where->plugins[i], index);
        if (proc)
            return lw_describe(proc)->name;
        index -= lw_plugin_describe(where->plugins[i])->proc_count;
    }
    return NULL;
}

/* Namespaces do not count, since leaving one out or guessing it from the file's name is common. */
static size_t remoteness(const char *wanted, const char *name)
{
    return edit_distance(without_namespace(wanted), without_namespace(name));
}

bool suggest_names(const char *wanted, const char *(*name_at)(const void *names, size_t index),
                   const void *names, problem *why)
{
    const char *name;
    size_t nearest = 1 + strlen(without_namespace(wanted)) / 3;
    for (size_t i = 0; (name = name_at(names, i)); i++)
        nearest = least(nearest, remoteness(wanted, name));

    size_t offered = 0;
    for (size_t i = 0; offered < MOST_SUGGESTIONS && (name = name_at(names, i)); i++)
        if (remoteness(wanted, name) == nearest)
            problem_append(why, "%s%s", offered++ ? " or " : "; did you mean ", name);
    if (offered)
        problem_append(why, "?");
    return offered;
}

lw_proc *scope_find(const scope *where, const char *name, problem *why)
{
    lw_proc *proc = lw_find(where->vm, name);
    if (!proc) {
        problem_from_vm(why, PROBLEM_PROCEDURE, where->vm, LW_OK);
        if (!suggest_names(name, name_in_scope, where, why))
            problem_append(why, "; 'laneway inspect' lists a plugin's procedures");
        return NULL;
    }
    if (!lw_describe(proc)->signature) {
        problem_set(why, PROBLEM_PROCEDURE, "%s", lw_describe(proc)->problem);
        return NULL;
    }
    return proc;
}
