/* A plugin can write anything into the listing, so nothing in it is trusted. */
#include "stress/catalogue/listing.h"
#include "stress/catalogue/module.h"

#include "stress/catalogue/handles.h"
#include "stress/catalogue/sanitizer.h"
#include "stress/sandbox/sandbox.h"

#include <laneway/host.h>

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const double seconds_to_load = 5;
static const double seconds_for_each = 0.1;

/* What one worker's part of the catalogue points into. */
typedef struct catalogue_store {
    struct catalogue_store *older;
    lw_vm *vm; /* holds the parsed signatures */
    char listing[];
} catalogue_store;

typedef struct reader {
    const char *at;
    const char *end; /* where there is a NUL */
    bool damaged;
    lw_vm *vm;
    size_t defined;
} reader;

static const char *take_optional(reader *in)
{
    const char *field = in->at;
    in->damaged |= field + strlen(field) == in->end || (*field != '+' && *field != '-');
    if (in->damaged)
        return NULL;
    in->at += strlen(field) + 1;
    return *field == '+' ? field + 1 : NULL;
}

static const char *take_text(reader *in)
{
    const char *text = take_optional(in);
    return text ? text : "";
}

static uint64_t take_number(reader *in, uint64_t most)
{
    uint64_t number = strtoull(take_text(in), NULL, 10);
    in->damaged |= number > most;
    return in->damaged ? 0 : number;
}

static bool take_tag(reader *in, listing_tag tag)
{
    bool found = !in->damaged && *in->at == (char)tag;
    in->at += found;
    return found;
}

static void take_problem(reader *in, problem *why)
{
    problem_kind kind = (problem_kind)take_number(in, PROBLEM_SYSTEM);
    lw_status status = (lw_status)take_number(in, UINT8_MAX);
    problem_set(why, kind, "%s", take_text(in));
    why->status = status;
}

static lw_status never_called(lw_vm *vm, void *data, size_t argc, lw_value **argv, lw_value *result)
{
    (void)vm, (void)data, (void)argc, (void)argv, (void)result;
    return LW_INVALID;
}

/* Defining a host procedure is the public way to have a signature parsed. */
static const lw_signature *parse_signature(reader *in, const lw_proc_info *info, bool is_method)
{
    char name[32];
    snprintf(name, sizeof name, "listed.%zu", in->defined++);
    lw_definition twin = {.size = sizeof twin,
                          .name = name,
                          .returns = info->returns,
                          .arguments = info->arguments,
                          .function = never_called};
    lw_proc *proc;
    in->damaged |= (is_method ? lw_define_method : lw_define)(in->vm, &twin, &proc) != LW_OK;
    return proc ? lw_describe(proc)->signature : NULL;
}

static void take_procedure(reader *in, lw_proc_info *info)
{
    info->name = take_text(in);
    info->returns = take_optional(in);
    info->arguments = take_optional(in);
    bool is_method = take_number(in, true);
    info->problem = take_optional(in);
    info->declared = (lw_declaration)take_number(in, LW_DECLARED_SESSION);
    info->policy = (lw_policy)take_number(in, LW_PRIVATE);
    info->policy_name = take_text(in);
    info->reason = take_text(in);
    info->overridden = take_number(in, 1);
    info->signature = info->problem ? NULL : parse_signature(in, info, is_method);
}

static const lw_c_type *take_c_type(reader *in, lw_c_type *type)
{
    type->text = take_text(in);
    type->target = take_text(in);
    type->form = (lw_c_form)take_number(in, LW_C_POINTER);
    type->width = (unsigned)take_number(in, sizeof(uint64_t));
    type->is_signed = take_number(in, true);
    type->is_const = take_number(in, true);
    type->sizing = (lw_c_sizing)take_number(in, LW_C_SIZED);
    type->count = take_number(in, LW_MAX_BYTES);
    type->lengths = (unsigned)take_number(in, UINT_MAX);
    in->damaged |= type->width == 0;
    return type;
}

static void take_c_function(reader *in, listed_proc *proc)
{
    proc->info.prototype = take_optional(in);
    /* It is the twin's, which nothing calls. */
    lw_signature *signature = (lw_signature *)proc->info.signature;
    if (!proc->info.prototype || !signature)
        return;
    proc->address = take_number(in, UINT64_MAX);
    proc->c_types = calloc(signature->count + 1, sizeof *proc->c_types);
    in->damaged |= !proc->c_types || signature->count > LW_MAX_C_PARAMETERS;
    if (in->damaged)
        return;
    signature->result.c = take_c_type(in, &proc->c_types[signature->count]);
    for (size_t i = 0; i < signature->count; i++)
        ((lw_parameter *)signature->parameters)[i].type.c = take_c_type(in, &proc->c_types[i]);
}

/* Takes a count, and gives room for that many items. */
static void *take_array(reader *in, size_t *count, size_t size)
{
    *count = take_number(in, (uint64_t)(in->end - in->at));
    void *items = calloc(*count + 1, size);
    in->damaged |= !items;
    return items;
}

static void take_class(reader *in, lw_class_info *class)
{
    class->name = take_text(in);
    class->is_interface = take_number(in, true);
    const char **interfaces = take_array(in, &class->interface_count, sizeof *interfaces);
    class->interfaces = interfaces;
    for (size_t i = 0; i < class->interface_count && !in->damaged; i++)
        interfaces[i] = take_text(in);
    lw_member_info *members = take_array(in, &class->member_count, sizeof *members);
    class->members = members;
    for (size_t i = 0; i < class->member_count && !in->damaged; i++) {
        members[i].name = take_text(in);
        members[i].kind = (lw_member_kind)take_number(in, LW_FINAL_METHOD);
        members[i].returns = take_text(in);
        members[i].arguments = take_text(in);
        members[i].procedure = take_text(in);
    }
}

static void free_plugin(const listed_plugin *plugin)
{
    for (size_t i = 0; plugin->procs && i < plugin->info.proc_count; i++)
        free(plugin->procs[i].c_types);
    free(plugin->procs);
    for (size_t i = 0; plugin->classes && i < plugin->class_count; i++) {
        free((void *)plugin->classes[i].interfaces);
        free((void *)plugin->classes[i].members);
    }
    free(plugin->classes);
    free(plugin->pointers.items);
    free(plugin->failure);
}

static bool take_plugin(reader *in, listed_plugin *plugin)
{
    listed_plugin taken = {.info.path = take_text(in)};
    taken.info.id = take_optional(in);
    taken.info.manifest_version = (int)take_number(in, INT8_MAX);
    taken.info.is_private = take_number(in, 1);
    taken.procs = take_array(in, &taken.info.proc_count, sizeof *taken.procs);
    for (size_t i = 0; i < taken.info.proc_count && !in->damaged; i++) {
        take_procedure(in, &taken.procs[i].info);
        take_c_function(in, &taken.procs[i]);
        taken.procs[i].maker_rating = rate_as_maker(&taken.procs[i].info);
    }
    taken.classes = take_array(in, &taken.class_count, sizeof *taken.classes);
    for (size_t i = 0; i < taken.class_count && !in->damaged; i++)
        take_class(in, &taken.classes[i]);
    if (in->damaged)
        free_plugin(&taken);
    else
        *plugin = taken;
    return !in->damaged;
}

static void take_strays(reader *in, catalogue *listed)
{
    while (take_tag(in, TAG_STRAY)) {
        stray_target *strays =
            reallocarray(listed->strays, listed->stray_count + 1, sizeof *strays);
        if (!strays)
            return;
        listed->strays = strays;
        strays[listed->stray_count].name = take_text(in);
        strays[listed->stray_count++].from_environment = take_number(in, 1);
    }
}

/* They come in the order of the procedures, as a rule, so each search starts after the last. */
static void take_addresses(reader *in, const catalogue *listed)
{
    size_t next = 0;
    while (take_tag(in, TAG_ADDRESS)) {
        const listed_plugin *plugin = &listed->plugins[take_number(in, listed->count - 1)];
        const char *name = take_text(in);
        uint64_t address = take_number(in, UINT64_MAX);
        for (size_t left = plugin->info.proc_count; left > 0; left--) {
            listed_proc *each = &plugin->procs[next++ % plugin->info.proc_count];
            if (strcmp(each->info.name, name) == 0) {
                each->address = each->address ? each->address : address;
                break;
            }
        }
    }
}

static void blame(problem *why, const char *culprit, sandbox_ending end, const char *when)
{
    if (end.fate == WORKER_CRASHED)
        problem_set(why, PROBLEM_PLUGIN, "%s crashed (%s)", culprit, strsignal(end.number));
    else if (end.fate == WORKER_EXITED)
        problem_set(why, PROBLEM_PLUGIN, "%s exited with status %d", culprit, end.number);
    else
        problem_set(why, PROBLEM_PLUGIN, "%s hung", culprit);
    problem_append(why, " %s", when);
}

static bool keep(problem **kept, const problem *found, problem *why)
{
    *kept = malloc(sizeof **kept);
    if (!*kept)
        return problem_no_memory(why);
    **kept = *found;
    return true;
}

/* Adds plugins until the listing ends: at least one, unless it gives false. */
static bool take_listing(reader *in, catalogue *listed, words paths, sandbox_ending end,
                         problem *why)
{
    if (take_tag(in, TAG_NO_ENTRY)) {
        take_problem(in, why);
        return false;
    }
    problem found;
    while (listed->count < paths.count) {
        const char *path = paths.items[listed->count];
        listed_plugin *next = &listed->plugins[listed->count++];
        *next = (listed_plugin){.info.path = path};
        if (take_tag(in, TAG_FAILURE)) {
            take_problem(in, &found);
            if (!keep(&next->failure, &found, why))
                return false;
        } else if (!take_tag(in, TAG_PLUGIN) || !take_plugin(in, next)) {
            blame(&found, path, end, "while loading");
            return keep(&next->failure, &found, why);
        }
    }
    take_strays(in, listed);
    if (!take_tag(in, TAG_CLOSED)) {
        blame(&found, "a plugin", end, "while its session was destroyed");
        return keep(&listed->aftermath, &found, why);
    }
    take_addresses(in, listed);
    return true;
}

static bool open_reader(reader *in, catalogue *listed, int descriptor, problem *why)
{
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    catalogue_store *store = calloc(1, sizeof *store + size + 1);
    if (!store)
        return problem_no_memory(why);
    store->older = listed->store;
    listed->store = store;
    if (lw_vm_create(NULL, &store->vm) != LW_OK)
        return problem_no_memory(why);
    *in = (reader){.at = store->listing, .end = store->listing + size, .vm = store->vm};
    in->damaged = pread(descriptor, store->listing, size, 0) != (ssize_t)size;
    return true;
}

static bool run_worker(catalogue *listed, const catalogue_plan *plan, problem *why)
{
    sanitizer needed = sanitizer_missing(plan->paths);
    listing_job job = {plan, listed->count, memfd_create("listing", MFD_CLOEXEC), needed.runtime};
    if (job.descriptor < 0)
        return problem_set(why, PROBLEM_SYSTEM, "cannot make a file: %s", strerror(errno));
    sandbox_plan worker = {
        .unconfined = plan->unconfined,
        .audible = plan->audible,
        .seconds = seconds_to_load + seconds_for_each * (double)plan->paths.count,
        .kept = &job.descriptor,
        .kept_count = 1,
        .work = needed.plugin ? write_listing_with_preload : write_listing,
        .data = &job,
    };
    sandbox box;
    bool ok = sandbox_start(&box, &worker, why);
    if (ok && plan->await && !plan->await(box.news)) {
        sandbox_stop(&box);
        sandbox_wait(&box);
        ok = problem_set(why, PROBLEM_SYSTEM, "the search was interrupted");
    } else if (ok) {
        sandbox_ending end = sandbox_wait(&box);
        reader in = {.at = "", .damaged = true};
        ok = open_reader(&in, listed, job.descriptor, why) &&
             take_listing(&in, listed, plan->paths, end, why);
    }
    close(job.descriptor);
    return ok;
}

/* Once for the file, since making up each procedure's calls needs them. */
static void find_pointers(listed_plugin *plugin)
{
    module file = module_open(plugin->info.path);
    plugin->pointers = module_relocations(&file);
    module_close(&file);
}

bool catalogue_read(catalogue *listed, const catalogue_plan *plan, problem *why)
{
    *listed = (catalogue){.plugins = calloc(plan->paths.count + 1, sizeof(listed_plugin))};
    if (!listed->plugins)
        return problem_no_memory(why);
    while (listed->count < plan->paths.count)
        if (!run_worker(listed, plan, why))
            return false;
    for (size_t i = 0; i < listed->count; i++) {
        if (listed->plugins[i].failure) {
            *why = *listed->plugins[i].failure;
            return false;
        }
        if (!plan->without_addresses)
            find_pointers(&listed->plugins[i]);
    }
    return true;
}

void catalogue_free(catalogue *listed)
{
    for (size_t i = 0; i < listed->count; i++)
        free_plugin(&listed->plugins[i]);
    for (catalogue_store *store; (store = listed->store);) {
        listed->store = store->older;
        if (store->vm)
            lw_vm_destroy(store->vm);
        free(store);
    }
    free(listed->plugins);
    free(listed->strays);
    free(listed->aftermath);
    *listed = (catalogue){0};
}
