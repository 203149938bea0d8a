/* `callmethod`: a plugin calls back into its VM. */
#include "runtime/rxpa/helpers.h"

#include "platform/memory.h"
#include "runtime/call.h"
#include "runtime/signature.h"
#include "runtime/text.h"
#include "runtime/vm.h"

#include <laneway/signals.h>

#include <string.h>

#define DESCRIPTOR_TAG "rxsig1|"

/* More than this go in the calling frame's scratch. */
enum { FEW_ARGUMENTS = 16 };

static int refuse(lw_value *signal, int code, const char *detail)
{
    lw_set_int(signal, code);
    lw_set_string(signal, detail);
    return -1;
}

/* Passes on the VM's last failure as a signal. */
static int pass_on(const lw_vm *vm, lw_value *signal)
{
    const lw_failure *failure = &vm->failure;
    if (failure->status == LW_SIGNAL)
        return refuse(signal, failure->signal, lw_failure_detail(failure));
    int code =
        failure->status == LW_ARGUMENT_COUNT ? LW_SIGNAL_INVALID_ARGUMENTS : LW_SIGNAL_FAILURE;
    return refuse(signal, code, lw_failure_words(failure));
}

static bool fits(const lw_proc *proc, const lw_vm *vm, const lw_signature *wanted)
{
    const lw_signature *offered = proc && proc->vm == vm ? proc->entry->info.signature : NULL;
    return offered && lw_signatures_agree(wanted, offered);
}

/* `name` is "class.member|returns|arguments", and is cut up. */
static lw_status match_method(lw_vm *vm, char *name, size_t class_length, lw_proc **method)
{
    char *arguments = name + class_length;
    strsep(&arguments, "|");
    const char *returns = strsep(&arguments, "|");
    lw_signature *wanted = NULL;
    lw_flaw flaw;
    lw_status status =
        arguments ? lw_signature_parse(returns, arguments, true, &wanted, &flaw) : LW_BAD_SIGNATURE;
    if (status != LW_OK)
        return status;
    lw_proc *proc = NULL;
    bool short_of_memory = lw_vm_search(vm, name, &(lw_match){0}, &proc) == LW_NO_MEMORY;
    if (!short_of_memory && !fits(proc, vm, wanted) && vm->options.find_method) {
        name[class_length] = '\0';
        proc = vm->options.find_method(vm, name, name + class_length + 1, returns, arguments);
    }
    *method = fits(proc, vm, wanted) ? proc : NULL;
    lw_free(wanted);
    return short_of_memory ? LW_NO_MEMORY : LW_OK;
}

/* Gives NULL if the class has no method that fits the descriptor. */
static lw_status resolve(lw_vm *vm, const char *class_name, const char *descriptor,
                         lw_proc **method)
{
    if (strncmp(descriptor, DESCRIPTOR_TAG, strlen(DESCRIPTOR_TAG)) != 0)
        return LW_BAD_SIGNATURE;
    char *name = lw_format("%s.%s", class_name, descriptor + strlen(DESCRIPTOR_TAG));
    lw_status status = name ? match_method(vm, name, strlen(class_name), method) : LW_NO_MEMORY;
    lw_free(name);
    return status;
}

/* A plugin tends to call the same few methods over and over, and resolving one costs many calls. */
static lw_status resolve_with_memory(lw_vm *vm, const char *class_name, const char *descriptor,
                                     lw_proc **method)
{
    *method = lw_methods_recall(&vm->methods, class_name, descriptor);
    if (*method)
        return LW_OK;
    lw_status status = resolve(vm, class_name, descriptor, method);
    if (*method)
        lw_methods_remember(&vm->methods, class_name, descriptor, *method);
    return status;
}

static LW_COLD int refuse_descriptor(lw_vm *vm, lw_status status, const char *class_name,
                                     const char *descriptor, lw_value *signal)
{
    int code = status == LW_OK ? LW_SIGNAL_FUNCTION_NOT_FOUND : LW_SIGNAL_INVALID_ARGUMENTS;
    if (status == LW_OK)
        lw_fail(&vm->failure, LW_NOT_FOUND, "the receiver's class \"%s\" has no method %s",
                class_name, descriptor);
    else if (status == LW_BAD_SIGNATURE)
        lw_fail(&vm->failure, status, "the method descriptor \"%s\" is invalid", descriptor);
    else
        return refuse(signal, LW_SIGNAL_FAILURE, lw_status_text(status));
    return refuse(signal, code, lw_vm_error(vm));
}

int lw_rxpa_call_method(void *receiver, const char *descriptor, rxinteger argc, void **argv,
                        void *result, void *signal)
{
    const lw_proc *caller = lw_frame_proc(lw_top);
    if (!caller)
        return refuse(signal, LW_SIGNAL_INVALID_ARGUMENTS, "callmethod was used outside a call");
    if (!receiver || !descriptor || argc < 0 || argc >= LW_MAX_CHILDREN || (argc && !argv))
        return refuse(signal, LW_SIGNAL_INVALID_ARGUMENTS, "callmethod was given bad parameters");

    lw_vm *vm = caller->vm;
    const char *class_name = lw_get_class(receiver);
    lw_proc *method = NULL;
    lw_status status = resolve_with_memory(vm, class_name, descriptor, &method);
    if (!method)
        return refuse_descriptor(vm, status, class_name, descriptor, signal);

    size_t count = (size_t)argc + 1;
    lw_value *few[FEW_ARGUMENTS];
    lw_value **all = count <= FEW_ARGUMENTS ? few : lw_frame_scratch(lw_top, count * sizeof *all);
    if (!all)
        return refuse(signal, LW_SIGNAL_FAILURE, lw_status_text(LW_NO_MEMORY));
    all[0] = receiver;
    for (size_t i = 1; i < count; i++)
        all[i] = argv[i - 1];
    return lw_call(method, count, all, result) == LW_OK ? 0 : pass_on(vm, signal);
}
