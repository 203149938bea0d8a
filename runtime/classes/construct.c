#include "runtime/classes/construct.h"

#include "platform/letters.h"
#include "runtime/call.h"
#include "runtime/lookup.h"
#include "runtime/vm.h"

#include <string.h>

static void run_factory(rxinteger argc, void **argv, void *result, void *signal)
{
    lw_frame *frame = lw_top;
    const lw_entry *entry = lw_frame_proc(frame)->entry;
    entry->body(argc, argv, result, signal);
    if (!result || *lw_get_class(result))
        return;
    const char *name = entry->info.name;
    size_t length = (size_t)(strstr(name, LW_FACTORY_MEMBER) - name);
    char *class_name = lw_frame_scratch(frame, length + 1);
    if (class_name)
        *(char *)mempcpy(class_name, name, length) = '\0';
    lw_call_fault(class_name ? lw_set_class(result, class_name) : LW_NO_MEMORY);
}

void lw_entry_make_factory(lw_entry *entry)
{
    entry->body = entry->function;
    entry->function = run_factory;
}

/* The choice among an interface's classes. */
typedef struct auction {
    lw_vm *vm;
    const char *factory;
    size_t argc;
    lw_value **argv;
    size_t removals; /* the VM's, at the start */
    lw_value *bid;   /* NULL until a match needs it */
    size_t bidders;
    int64_t best_bid;
    const char *best_class;
    lw_proc *best;
} auction;

/* `proc` starts as what stands for none, which is remembered too unless it is NULL. */
static lw_status find_special(const auction *a, const char *class_name, lw_role role,
                              lw_proc **proc)
{
    lw_proc *found = lw_methods_recall(&a->vm->methods, role, class_name, a->factory);
    if (LW_LIKELY(found)) {
        *proc = found;
        return LW_OK;
    }
    bool is_default = strcmp(a->factory, "*") == 0;
    const char *const parts[] = {class_name,
                                 role == LW_AS_MATCH ? LW_MATCH_MEMBER : LW_FACTORY_MEMBER,
                                 is_default ? "" : ".", is_default ? "" : a->factory};
    if (lw_find_joined(a->vm, parts, &found) != LW_OK)
        return lw_fail_plainly(&a->vm->failure, LW_NO_MEMORY, class_name);
    if (found)
        *proc = found;
    if (*proc)
        lw_methods_remember(&a->vm->methods, role, class_name, a->factory, *proc);
    return LW_OK;
}

static lw_status ask(auction *a, lw_proc *match, int64_t *bid)
{
    if (!a->bid && !(a->bid = lw_value_create(a->vm)))
        return LW_NO_MEMORY;
    lw_status status =
        a->removals == a->vm->removals ? lw_call(match, a->argc, a->argv, a->bid) : LW_OK;
    if (status == LW_OK && a->removals != a->vm->removals)
        return lw_fail(&a->vm->failure, LW_BUSY,
                       "a plugin was unloaded while a factory was being chosen");
    *bid = lw_get_int(a->bid);
    return status;
}

static bool precedes(const char *one, const char *other)
{
    while (*one && lw_fold(*one) == lw_fold(*other))
        one++, other++;
    return (unsigned char)lw_fold(*one) < (unsigned char)lw_fold(*other);
}

static lw_status take_bid(auction *a, const char *class_name)
{
    lw_proc *factory = NULL;
    lw_status status = find_special(a, class_name, LW_AS_FACTORY, &factory);
    if (!factory)
        return status;
    a->bidders++;
    int64_t bid = 1;
    lw_proc *match = factory;
    status = find_special(a, class_name, LW_AS_MATCH, &match);
    if (match != factory)
        status = ask(a, match, &bid);
    if (status == LW_OK && (bid > a->best_bid || (a->best && bid == a->best_bid &&
                                                  precedes(class_name, a->best_class)))) {
        a->best_bid = bid;
        a->best_class = class_name;
        a->best = factory;
    }
    return status;
}

static void drop_bid(auction *const *a)
{
    lw_value_destroy((*a)->bid);
}

/* A class is also an interface, which it alone implements. */
static lw_status choose(auction *a, const char *name)
{
    LW_CLEANUP(drop_bid) auction *ending = a;
    lw_status status = take_bid(a, name);
    if (a->bidders > 0)
        return status;
    lw_mentions mentions = {a->vm, .name = name};
    for (const lw_class *interface; status == LW_OK && (interface = lw_next_mention(&mentions));)
        for (size_t i = 0; status == LW_OK && i < interface->implementer_count; i++)
            status = take_bid(a, interface->implementers[i]);
    return status;
}

static LW_COLD lw_status refuse(const auction *a, const char *name)
{
    lw_failure *failure = &a->vm->failure;
    if (a->bidders > 0)
        return lw_fail(failure, LW_NOT_FOUND, "no factory %s of %s accepts these arguments",
                       a->factory, name);
    const lw_class_info *info = lw_find_class(a->vm, name);
    if (!info)
        return LW_NOT_FOUND;
    return lw_fail(failure, LW_NOT_FOUND,
                   info->is_interface ? "no class that implements %s has code for the factory %s"
                                      : "the class %s has no code for the factory %s",
                   name, a->factory);
}

lw_status lw_construct(lw_vm *vm, const char *name, const char *factory, size_t argc,
                       lw_value **argv, lw_value *result)
{
    if (!vm)
        return LW_INVALID;
    if (lw_vm_is_misused(vm))
        return LW_MISUSE;
    if (!name)
        return lw_fail_plainly(&vm->failure, LW_INVALID, "cannot construct an object");
    auction a = {vm, factory && *factory ? factory : "*", argc, argv, .removals = vm->removals};
    lw_status status = choose(&a, name);
    if (status != LW_OK)
        return status;
    return a.best ? lw_call(a.best, argc, argv, result) : refuse(&a, name);
}
