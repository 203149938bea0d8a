#include "cli/shell/completion.h"

#include "cli/memory.h"
#include "cli/print/output.h"
#include "stress/text/text.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

typedef struct gathering {
    const char *start;
    words found;
} gathering;

static void add_part(gathering *into, const char *prefix, const char *text, size_t length)
{
    char *word = formatted("%s%.*s", prefix, (int)length, text);
    if (strncasecmp(word, into->start, strlen(into->start)) != 0 ||
        text_span(word, strlen(word), TEXT_LINE) < strlen(word)) {
        free(word);
        return;
    }
    words *found = &into->found;
    found->items = allocated(reallocarray(found->items, found->count + 1, sizeof word));
    found->items[found->count++] = word;
}

static void add(gathering *into, const char *word)
{
    add_part(into, "", word, strlen(word));
}

static void add_procedures(gathering *into, const offer *file, const listed_plugin *listing)
{
    (void)file;
    for (size_t i = 0; listing && i < listing->info.proc_count; i++)
        add(into, listing->procs[i].info.name);
}

/* Its stem only if no namespace will do, so that a plugin does not compete with itself. */
static void add_plugin(gathering *into, const offer *file, const listed_plugin *listing)
{
    size_t before = into->found.count;
    for (size_t i = 0; listing && i < listing->info.proc_count; i++) {
        const char *name = listing->procs[i].info.name;
        if (strchr(name, '.'))
            add_part(into, "", name, strcspn(name, "."));
    }
    const char *name = basename(file->path);
    if (into->found.count == before)
        add_part(into, "", name,
                 has_plugin_suffix(name) ? (size_t)(strrchr(name, '.') - name) : strlen(name));
}

typedef void adder(gathering *into, const offer *file, const listed_plugin *listing);

static void add_from_loaded(gathering *into, const machine *vm, adder *add_from)
{
    for (size_t i = 0; i < vm->count; i++)
        add_from(into, vm->plugins[i].source, vm->plugins[i].listing);
}

static void add_from_all(gathering *into, shell *self, adder *add_from)
{
    problem ignored;
    offer **all = finder_list_all(&self->index, &ignored);
    for (offer **file = all; file && *file; file++)
        add_from(into, *file, (*file)->listing);
    free(all);
    add_from_loaded(into, self->vm, add_from);
}

static void add_paths(gathering *into)
{
    char *pattern = formatted("%s*", into->start);
    glob_t matches = {0};
    glob(pattern, GLOB_MARK, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        const char *path = matches.gl_pathv[i];
        if (path[strlen(path) - 1] == '/' || has_plugin_suffix(path) || strstr(path, ".so"))
            add(into, path);
    }
    globfree(&matches);
    free(pattern);
}

static void add_results(gathering *into, machine *vm)
{
    problem why;
    if (!vm->child.id)
        return;
    if (!machine_ask(vm, (order){.kind = ORDER_GIVE_NAMES}, "", "between calls", &why)) {
        remark("%s", why.text);
        return;
    }
    for (const char *name = vm->child.text, *end; (end = strchr(name, '\n')); name = end + 1)
        add_part(into, "$", name, (size_t)(end - name));
}

static void add_operands(gathering *into, shell *self, operand_kind kind)
{
    if (kind == OPERAND_RESET) {
        add(into, "reset");
    } else if (kind == OPERAND_VM) {
        for (size_t i = 0; i < self->vm_count; i++)
            add(into, self->vms[i].name);
    } else if (kind != OPERAND_NONE && strchr(into->start, '/')) {
        add_paths(into);
    } else if (kind == OPERAND_LOADED) {
        add_from_loaded(into, self->vm, add_plugin);
    } else if (kind != OPERAND_NONE) {
        add_from_all(into, self, add_plugin);
        if (kind == OPERAND_PLUGIN_OR_PROCEDURE && into->found.count == 0)
            add_from_all(into, self, add_procedures);
    }
}

/* Whether the words are no more than "setup" and "NAME =". */
static bool comes_before_call(words earlier)
{
    size_t skipped = earlier.count > 0 && strcasecmp(earlier.items[0], "setup") == 0;
    size_t count = earlier.count - skipped;
    if (count == 0)
        return true;
    const char *last = earlier.items[earlier.count - 1];
    return count <= 2 && *last && last[strlen(last) - 1] == '=';
}

static void gather(gathering *into, shell *self, words earlier)
{
    const shell_command *command = earlier.count > 0 ? shell_find_command(earlier.items[0]) : NULL;
    if (earlier.count == 0 && *into->start == COMMAND_MARK) {
        for (const shell_command *each = shell_commands; each->name; each++)
            add(into, each->name);
    } else if (command && earlier.count == 1 && *into->start != '$') {
        add_operands(into, self, command->completion);
    } else if (comes_before_call(earlier)) {
        add_from_all(into, self, add_procedures);
    } else if (*into->start == '$') {
        add_results(into, self->vm);
    }
}

static int alphabetically(const void *left, const void *right)
{
    const char *one = *(char *const *)left;
    const char *other = *(char *const *)right;
    int sign = strcasecmp(one, other);
    return sign ? sign : strcmp(one, other);
}

words completions(shell *self, words earlier, const char *start)
{
    gathering into = {.start = start};
    gather(&into, self, earlier);
    char **items = into.found.items;
    if (!items)
        return into.found;
    qsort(items, into.found.count, sizeof *items, alphabetically);
    size_t kept = 1;
    for (size_t i = 1; i < into.found.count; i++) {
        if (strcmp(items[kept - 1], items[i]) == 0)
            free(items[i]);
        else
            items[kept++] = items[i];
    }
    return (words){items, kept};
}
