#include "runtime/classes/dispatch.h"

#include "platform/memory.h"
#include "runtime/call.h"
#include "runtime/lookup.h"
#include "runtime/signature.h"
#include "runtime/text.h"
#include "runtime/vm.h"

#include <laneway/signals.h>

#include <string.h>

typedef struct request {
    lw_vm *vm;
    const char *class_name;
    const char *member;

    /* NULL without a descriptor. */
    char *parts; /* a copy of it, cut up */
    const char *returns;
    const char *arguments;
    lw_signature *wanted;

    lw_proc *method;
    const lw_proc *misfit; /* it has the name, but not the signature */
} request;

static void end_request(const request *r)
{
    lw_free(r->parts);
    lw_free(r->wanted);
}

static lw_status read_descriptor(request *r)
{
    if (!lw_is_descriptor(r->member))
        return LW_BAD_SIGNATURE;
    char *rest = r->parts = lw_copy_text(r->member + strlen(LW_DESCRIPTOR_TAG));
    if (!rest)
        return LW_NO_MEMORY;
    r->member = strsep(&rest, "|");
    r->returns = strsep(&rest, "|");
    r->arguments = rest;
    lw_flaw flaw;
    return rest ? lw_signature_parse(r->returns, rest, true, &r->wanted, &flaw) : LW_BAD_SIGNATURE;
}

/* "ns.box" for the type ".ns..box", and for ".box" in a class of that namespace. For the caller to
 * free; NULL if memory is short. */
static char *name_class(const lw_type *type, const char *neighbour)
{
    const char *dot = strstr(type->text, "..") ? NULL : strrchr(neighbour, '.');
    char *name =
        lw_format("%.*s%s", dot ? (int)(dot + 1 - neighbour) : 0, neighbour, type->text + 1);
    for (char *dots = name; dots && (dots = strstr(dots, ".."));)
        memmove(dots, dots + 1, strlen(dots));
    return name;
}

static bool is_one_object(const lw_type *type)
{
    return type->kind == LW_KIND_OBJECT && type->dimensions == 0 && type->text[0] == '.';
}

/* A caller that knows only an interface asks for that, and the class's method may return the class.
 */
static lw_status check_covariant(const request *r, const lw_signature *offered, bool *fits)
{
    if (!is_one_object(&offered->result) || !is_one_object(&r->wanted->result) ||
        !lw_arguments_agree(r->wanted, offered))
        return LW_OK;
    char *returned = name_class(&offered->result, r->class_name);
    char *wanted = name_class(&r->wanted->result, r->class_name);
    lw_status status = returned && wanted ? LW_OK : LW_NO_MEMORY;
    *fits = returned && wanted && lw_class_is(r->vm, returned, wanted);
    lw_free(returned);
    lw_free(wanted);
    return status;
}

/* Takes the procedure, which may be NULL, if it fits. */
static lw_status consider(request *r, lw_proc *proc)
{
    if (!proc || proc->vm != r->vm)
        return LW_OK;
    const lw_signature *offered = proc->entry->info.signature;
    bool fits = offered &&
                (r->wanted ? lw_signatures_agree(r->wanted, offered)
                           : offered->count && offered->parameters[0].type.kind == LW_KIND_OBJECT);
    lw_status status = !fits && offered && r->wanted ? check_covariant(r, offered, &fits) : LW_OK;
    if (fits)
        r->method = proc;
    else if (!r->misfit)
        r->misfit = proc;
    return status;
}

static lw_status look_in(request *r, const char *owner)
{
    lw_proc *proc = NULL;
    lw_status status =
        lw_find_joined(r->vm, (const char *const[]){owner, ".", r->member, ""}, &proc);
    return status == LW_OK ? consider(r, proc) : status;
}

static lw_status search(request *r)
{
    /* A factory's first argument may be an object, but is no receiver. */
    if (strstr(r->member, LW_SPECIAL_MARK))
        return LW_OK;
    lw_status status = look_in(r, r->class_name);
    lw_mentions mentions = {r->vm, .name = r->class_name};
    for (const lw_class *class;
         status == LW_OK && !r->method && (class = lw_next_mention(&mentions));)
        for (size_t i = 0; status == LW_OK && !r->method && i < class->info.interface_count; i++)
            status = look_in(r, class->info.interfaces[i]);
    if (status != LW_OK || r->method || !r->wanted || !r->vm->options.find_method)
        return status;

    size_t failures = r->vm->failure.serial;
    size_t removals = r->vm->removals;
    lw_proc *offer =
        r->vm->options.find_method(r->vm, r->class_name, r->member, r->returns, r->arguments);
    if (r->vm->removals != removals)
        r->misfit = NULL;
    if (!offer && r->vm->failure.serial != failures && r->vm->failure.status == LW_NO_MEMORY)
        return LW_NO_MEMORY;
    return consider(r, offer);
}

void lw_refuse_descriptor(lw_vm *vm, const char *descriptor)
{
    lw_fail(&vm->failure, LW_BAD_SIGNATURE, "the method descriptor \"%s\" is invalid", descriptor);
}

static void explain(const request *r, lw_status status, const char *member)
{
    lw_failure *failure = &r->vm->failure;
    const lw_proc_info *misfit = lw_describe(r->misfit);
    if (status == LW_BAD_SIGNATURE)
        lw_refuse_descriptor(r->vm, member);
    else if (status != LW_OK)
        lw_fail_plainly(failure, status, member);
    else if (misfit && misfit->problem)
        lw_fail(failure, LW_NOT_FOUND, "%s", misfit->problem);
    else if (misfit)
        lw_fail(failure, LW_NOT_FOUND, "the class \"%s\" has no method %s; %s is %s (%s)",
                r->class_name, member, misfit->name, misfit->signature->result.text,
                misfit->arguments);
    else if (!*r->class_name)
        lw_fail(failure, LW_NOT_FOUND, "the receiver has no class, and so no method %s", member);
    else
        lw_fail(failure, LW_NOT_FOUND, "the class \"%s\" has no method %s", r->class_name, member);
}

static LW_NOINLINE lw_proc *resolve(lw_vm *vm, const char *class_name, const char *member)
{
    LW_CLEANUP(end_request) request r = {vm, class_name, .member = member};
    lw_status status = strchr(member, '|') ? read_descriptor(&r) : LW_OK;
    if (status == LW_OK)
        status = search(&r);
    if (r.method)
        lw_methods_remember(&vm->methods, LW_AS_METHOD, class_name, member, r.method);
    else
        explain(&r, status, member);
    return r.method;
}

/* The same few methods tend to be called over and over, and resolving one costs many calls. */
LW_INLINE lw_proc *find(lw_vm *vm, const char *class_name, const char *member)
{
    lw_proc *method = lw_methods_recall(&vm->methods, LW_AS_METHOD, class_name, member);
    return LW_LIKELY(method) ? method : resolve(vm, class_name, member);
}

lw_proc *lw_method_of(lw_vm *vm, const lw_value *receiver, const char *member)
{
    if (LW_LIKELY(lw_is_initialized(receiver)))
        return find(vm, lw_get_class(receiver), member);
    lw_fail_signal(&vm->failure, lw_get_class(receiver), LW_SIGNAL_OBJECT_NOT_INITIALIZED,
                   "a method was called on an object that has not been initialised");
    return NULL;
}

lw_proc *lw_find_method(lw_vm *vm, const char *class_name, const char *member)
{
    if (vm && (!class_name || !member))
        lw_fail_plainly(&vm->failure, LW_INVALID, "cannot find a method");
    return vm && class_name && member ? find(vm, class_name, member) : NULL;
}

lw_status lw_call_method(lw_vm *vm, const char *member, size_t argc, lw_value **argv,
                         lw_value *result)
{
    if (!vm)
        return LW_INVALID;
    if (lw_vm_is_misused(vm))
        return LW_MISUSE;
    if (!member || argc == 0 || !argv || !argv[0])
        return lw_fail(&vm->failure, LW_INVALID, "a method needs a name and a receiver");
    lw_proc *method = lw_method_of(vm, argv[0], member);
    return method ? lw_call(method, argc, argv, result) : vm->failure.status;
}
