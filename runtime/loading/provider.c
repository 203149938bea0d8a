/* Loading a plugin by its id. */
#include "platform/memory.h"
#include "runtime/loading/load.h"
#include "runtime/loading/places.h"
#include "runtime/rxpa/linked.h"
#include "runtime/signature.h"
#include "runtime/text.h"
#include "runtime/vm.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct quest {
    lw_vm *vm;
    const char *id;
    lw_provider_options search;
    lw_load_options options;
    lw_signature *expected; /* NULL if any will do */
    bool needs_code;
    lw_plugin **plugin;

    /* A line for each place that has failed. */
    char *account;
    size_t length;
    size_t room;
} quest;

static void end_quest(const quest *q)
{
    lw_free(q->expected);
    lw_free(q->account);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static bool has_code(const lw_image *image)
{
    for (size_t i = 0; i < image->info.proc_count; i++)
        if (image->entries[i]->function)
            return true;
    return image->say_exit != NULL;
}

static lw_status judge(const lw_image *image, const void *data, lw_failure *failure)
{
    const quest *q = data;
    const char *path = image->info.path;
    if (q->needs_code && !has_code(image))
        return lw_fail(failure, LW_WRONG_PLUGIN, "%s has only declarations", path);
    if (!q->search.procedure)
        return LW_OK;
    lw_match match = {0};
    lw_names_search(&image->names, q->search.procedure, &match);
    const lw_entry *entry = lw_matched(&match);
    if (!entry)
        return lw_fail(failure, LW_WRONG_PLUGIN, "%s has no procedure %s", path,
                       q->search.procedure);
    const lw_proc_info *info = &entry->info;
    if (!info->signature)
        return lw_fail(failure, LW_WRONG_PLUGIN, "%s", info->problem);
    if (q->expected && !lw_signatures_agree_as_declared(q->expected, info->signature))
        return lw_fail(failure, LW_WRONG_PLUGIN, "%s declares %s as %s (%s), not %s (%s)", path,
                       info->name, info->signature->result.text, info->arguments,
                       q->expected->result.text, or_empty(q->search.arguments));
    return LW_OK;
}

/* Whether the fault is the candidate's, so that another may do better. */
static bool is_rejection(lw_status status)
{
    return status == LW_UNREADABLE || status == LW_DAMAGED || status == LW_FOREIGN ||
           status == LW_NOT_PLUGIN || status == LW_UNRESOLVED || status == LW_OLD_ABI ||
           status == LW_WRONG_PLUGIN;
}

/* Gives LW_NO_PROVIDER, with which the search goes on, unless memory is short. */
static lw_status note(quest *q, const char *place, const char *origin, const char *why)
{
    size_t repeated = strlen(place);
    if (strncmp(why, place, repeated) != 0 || why[repeated] != ' ')
        repeated = 0;
    const char *const parts[] = {
        "\n  ", place, " (", origin, repeated ? "): it" : "): ", why + repeated};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        size_t length = q->length + strlen(parts[i]);
        if (length >= q->room) {
            char *larger = lw_allocate(q->room = 2 * length + 256);
            if (!larger)
                return lw_fail_plainly(&q->vm->failure, LW_NO_MEMORY, q->id);
            stpcpy(larger, or_empty(q->account));
            lw_free(q->account);
            q->account = larger;
        }
        stpcpy(q->account + q->length, parts[i]);
        q->length = length;
    }
    return LW_NO_PROVIDER;
}

static lw_status load(const quest *q, const char *path, const lw_linked *linked)
{
    lw_source source = {
        .path = path, .linked = linked, .needs_manifest = true, .judge = judge, .judge_data = q};
    return lw_load_source(q->vm, &source, &q->options, q->plugin);
}

static lw_status try_linked(quest *q, const lw_linked *linked)
{
    lw_status status = linked ? load(q, linked->path, linked) : LW_UNREADABLE;
    if (!is_rejection(status))
        return status;
    return note(q, "the program", "static providers",
                linked ? lw_vm_error(q->vm) : "none has that id");
}

static lw_status try_place(quest *q, const lw_provider_place *place)
{
    if (place->problem)
        return note(q, place->directory, place->origin, place->problem);
    char path[PATH_MAX];
    stpcpy(stpcpy(stpcpy(stpcpy(path, place->directory), "/"), q->id), LW_PROVIDER_SUFFIX);
    struct stat file;
    if (stat(path, &file) != 0)
        return note(q, path, place->origin, errno == ENOENT ? "no such file" : strerror(errno));
    lw_status status = load(q, path, NULL);
    return is_rejection(status) ? note(q, path, place->origin, lw_vm_error(q->vm)) : status;
}

/* A second provider with the id would be hidden by this one, so the search ends here. */
static lw_status take_loaded(const quest *q, lw_plugin *plugin)
{
    lw_status status = lw_plugin_check(plugin, &q->options);
    if (status == LW_OK)
        status = judge(plugin->image, q, &q->vm->failure);
    if (status == LW_OK && q->plugin)
        *q->plugin = plugin;
    return status;
}

static lw_status seek(quest *q)
{
    for (lw_plugin *plugin = q->vm->oldest_plugin; plugin; plugin = plugin->newer)
        if (plugin->image->info.id && strcmp(plugin->image->info.id, q->id) == 0)
            return take_loaded(q, plugin);

    const lw_linked *linked = lw_linked_find(q->id);
    bool is_id = lw_is_provider_id(q->id, strlen(q->id));
    if (!linked && !is_id)
        return lw_fail(&q->vm->failure, LW_INVALID,
                       "\"%s\" is not a provider's id: that is a letter or a digit, and then at "
                       "most 245 of those, dots, hyphens and underscores",
                       q->id);
    q->needs_code = true;
    lw_status status = try_linked(q, linked);
    q->needs_code = false;
    lw_places places = {.search = &q->search};
    while (status == LW_NO_PROVIDER && is_id && lw_places_next(&places))
        status = try_place(q, &places.place);
    /* Declarations alone must not hide the file that has the code. */
    if (status == LW_NO_PROVIDER && linked)
        status = load(q, linked->path, linked);
    if (status != LW_NO_PROVIDER && !is_rejection(status))
        return status;
    return lw_fail(&q->vm->failure, LW_NO_PROVIDER, "cannot find the provider %s; tried:%s", q->id,
                   q->account);
}

static lw_status read_expected(quest *q)
{
    const lw_provider_options *search = &q->search;
    lw_failure *failure = &q->vm->failure;
    if (!search->returns && !search->arguments)
        return LW_OK;
    if (!search->procedure)
        return lw_fail(failure, LW_INVALID, "a signature is expected of %s, but of no procedure",
                       q->id);
    lw_flaw flaw;
    lw_status status = lw_signature_parse(or_empty(search->returns), or_empty(search->arguments),
                                          false, &q->expected, &flaw);
    if (status == LW_BAD_SIGNATURE)
        return lw_fail(failure, status, "%s cannot have the %s \"%s\": at character %zu, %s",
                       search->procedure, flaw.field, flaw.declaration, flaw.offset + 1,
                       flaw.reason);
    return status == LW_OK ? LW_OK : lw_fail_plainly(failure, status, q->id);
}

lw_status lw_load_provider(lw_vm *vm, const char *id, const lw_provider_options *search,
                           const lw_load_options *options, lw_plugin **plugin)
{
    if (plugin)
        *plugin = NULL;
    if (!vm)
        return LW_INVALID;
    if (lw_vm_is_misused(vm))
        return LW_MISUSE;
    if (!id || (search && !LW_IS_WHOLE(search)) || (options && !LW_IS_WHOLE(options)))
        return lw_fail_plainly(&vm->failure, LW_INVALID, "cannot load a provider");
    if (options && (options->declarations || (options->id && strcmp(options->id, id) != 0)))
        return lw_fail(&vm->failure, LW_INVALID,
                       "the provider %s cannot be given declarations, or another id", id);

    LW_CLEANUP(end_quest) quest q = {vm, id, .plugin = plugin};
    if (search)
        q.search = *search;
    if (options)
        q.options = *options;
    q.options.id = id;
    lw_status status = read_expected(&q);
    return status == LW_OK ? seek(&q) : status;
}
