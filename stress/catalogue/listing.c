#include "stress/catalogue/listing.h"

#include "stress/calls/handover.h"
#include "stress/catalogue/installed.h"
#include "stress/sandbox/sandbox.h"

#include <rxpa/abi.h>

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <unistd.h>

/* The initialiser's callback takes no context. */
static FILE *out;
static size_t current_plugin;
static uintptr_t current_base;

static void put_text(const char *text)
{
    fprintf(out, "%c%s%c", text ? '+' : '-', text ? text : "", '\0');
}

static void put_number(uint64_t number)
{
    fprintf(out, "+%" PRIu64 "%c", number, '\0');
}

static void put_problem(listing_tag tag, const problem *why)
{
    fputc((int)tag, out);
    put_number(why->kind);
    put_number(why->status);
    put_text(why->text);
}

static void put_c_type(const lw_c_type *type)
{
    put_text(type->text);
    put_text(type->target);
    put_number(type->form);
    put_number(type->width);
    put_number(type->is_signed);
    put_number(type->is_const);
    put_number(type->sizing);
    put_number(type->count);
    put_number(type->lengths);
}

/* As the file counts it; 0 if that is not known. HashLink's `library.native` is `library_native`.
 */
static uintptr_t c_address(const char *path, const char *name)
{
    char symbol[NAME_MAX];
    snprintf(symbol, sizeof symbol, "%s", name);
    *strchrnul(symbol, '.') = strchr(symbol, '.') ? '_' : '\0';
    void *handle = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    void *function = handle ? dlsym(handle, symbol) : NULL;
    struct link_map *map;
    bool found = function && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0;
    uintptr_t address = found ? (uintptr_t)function - map->l_addr : 0;
    if (handle)
        dlclose(handle);
    return address;
}

static void put_c_function(const char *path, const lw_proc_info *proc)
{
    put_text(proc->prototype);
    if (!proc->prototype || !proc->signature)
        return;
    put_number(c_address(path, proc->name));
    put_c_type(proc->signature->result.c);
    for (size_t i = 0; i < proc->signature->count; i++)
        put_c_type(proc->signature->parameters[i].type.c);
}

static void put_class(const lw_class_info *class)
{
    put_text(class->name);
    put_number(class->is_interface);
    put_number(class->interface_count);
    for (size_t i = 0; i < class->interface_count; i++)
        put_text(class->interfaces[i]);
    put_number(class->member_count);
    for (size_t i = 0; i < class->member_count; i++) {
        const lw_member_info *member = &class->members[i];
        put_text(member->name);
        put_number(member->kind);
        put_text(member->returns);
        put_text(member->arguments);
        put_text(member->procedure);
    }
}

static void put_plugin(lw_plugin *plugin)
{
    const lw_plugin_info *info = lw_plugin_describe(plugin);
    fputc(TAG_PLUGIN, out);
    put_text(info->path);
    put_text(info->id);
    put_number((uint64_t)info->manifest_version);
    put_number(info->is_private);
    put_number(info->proc_count);
    for (size_t i = 0; i < info->proc_count; i++) {
        const lw_proc_info *proc = lw_describe(lw_plugin_proc(plugin, i));
        put_text(proc->name);
        put_text(proc->returns);
        put_text(proc->arguments);
        put_number(proc->signature && proc->signature->has_receiver);
        put_text(proc->problem);
        put_number(proc->declared);
        put_number(proc->policy);
        put_text(proc->policy_name);
        put_text(proc->reason);
        put_number(proc->overridden);
        put_c_function(info->path, proc);
    }
    size_t class_count = 0;
    while (lw_plugin_class(plugin, class_count))
        class_count++;
    put_number(class_count);
    for (size_t i = 0; i < class_count; i++)
        put_class(lw_plugin_class(plugin, i));
}

static void put_stray(void *data, const char *target, bool from_environment)
{
    (void)data;
    fputc(TAG_STRAY, out);
    put_text(target);
    put_number(from_environment);
}

static void put_address(rxpa_libfunc function, const char *name, const char *option,
                        const char *type, const char *arguments)
{
    (void)option, (void)type, (void)arguments;
    fputc(TAG_ADDRESS, out);
    put_number(current_plugin);
    put_text(name);
    put_number((uintptr_t)function - current_base);
}

static void *ignore(void)
{
    return NULL;
}

/* The library keeps a procedure's address to itself, so this asks the initialiser again. That
 * spoils the plugin's helper table, and comes last so that a crash costs nothing else. */
static void put_addresses(const char *path)
{
    enum { SLOTS = 64 };
    union {
        rxpa_helpers named;
        void *(*slots[SLOTS])(void);
    } helpers;
    for (size_t i = 0; i < SLOTS; i++)
        helpers.slots[i] = ignore;
    helpers.named.addfunc = put_address;

    char *absolute = sandbox_locate(path, NULL);
    void *handle = absolute ? dlopen(absolute, RTLD_NOW | RTLD_NOLOAD) : NULL;
    free(absolute);
    struct link_map *map;
    void (*initialise)(const rxpa_helpers *);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0 ||
        !(*(void **)&initialise = dlsym(handle, "_initfuncs")))
        return;
    current_base = map->l_addr;
    initialise(&helpers.named);
    fflush(out);
}

typedef struct loading {
    lw_vm *vm;
    char *path;
    const lw_load_options *options;
    lw_plugin *plugin;
} loading;

static bool load_one(void *data, problem *why)
{
    loading *next = data;
    lw_status status = lw_load(next->vm, next->path, next->options, &next->plugin);
    return status == LW_OK || problem_from_vm(why, PROBLEM_LOAD, next->vm, status);
}

static void load_each(lw_vm *vm, const listing_job *job)
{
    const lw_load_options *options = &job->plan->options;
    for (size_t i = job->first; i < job->plan->paths.count; i++) {
        problem why;
        loading next = {vm, sandbox_locate(job->plan->paths.items[i], options), options, NULL};
        if (next.path ? sandbox_load(load_one, &next, &why) : problem_no_memory(&why))
            put_plugin(next.plugin);
        else
            put_problem(TAG_FAILURE, &why);
        free(next.path);
        fflush(NULL);
    }
    lw_unmatched_targets(vm, options->policy, put_stray, NULL);
    fflush(out);
}

int write_listing(void *data)
{
    const listing_job *job = data;
    out = fdopen(job->descriptor, "w");
    if (!out)
        return EXIT_FAILURE;
    problem why;
    lw_vm *vm = NULL;
    if (!sandbox_enter((sandbox_limits){0}, &why) ||
        !(lw_vm_create(NULL, &vm) == LW_OK || problem_no_memory(&why))) {
        put_problem(TAG_NO_ENTRY, &why);
        return fflush(out);
    }
    load_each(vm, job);
    lw_vm_destroy(vm);
    fputc(TAG_CLOSED, out);
    fflush(NULL);

    if (job->plan->without_addresses || job->plan->options.declarations)
        return EXIT_SUCCESS;
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    alarm(1);
    for (current_plugin = job->first; current_plugin < job->plan->paths.count; current_plugin++)
        put_addresses(job->plan->paths.items[current_plugin]);
    return EXIT_SUCCESS;
}

int write_listing_with_preload(void *data)
{
    const listing_job *job = data;
    words paths = job->plan->paths;
    char lister[PATH_MAX];
    char descriptor[32];
    char first[32];
    char options[32];
    installed_file("lister", lister);
    snprintf(descriptor, sizeof descriptor, "%d", job->descriptor);
    snprintf(first, sizeof first, "%zu", job->first);
    snprintf(options, sizeof options, "%d", handover_give(&job->plan->options));
    const char *head[LISTER_PATHS] = {lister, descriptor, first, options};

    char **argv = calloc(LISTER_PATHS + paths.count + 1, sizeof *argv);
    if (argv && setenv("LD_PRELOAD", job->preload, 1) == 0) {
        memcpy(argv, head, sizeof head);
        memcpy(argv + LISTER_PATHS, paths.items, paths.count * sizeof *argv);
        /* Older sanitizers crash on kernels that randomise 32 bits of an address. */
        personality(ADDR_NO_RANDOMIZE);
        execv(lister, argv);
    }
    problem why;
    problem_set(&why, PROBLEM_SYSTEM, "cannot run %s: %s", lister, strerror(errno));
    free(argv);
    out = fdopen(job->descriptor, "w");
    if (out)
        put_problem(TAG_NO_ENTRY, &why);
    return fflush(out);
}
