/* `callmethod`: a plugin calls back into its VM. */
#include "runtime/rxpa/helpers.h"

#include "runtime/call.h"
#include "runtime/classes/dispatch.h"
#include "runtime/vm.h"

#include <laneway/signals.h>

#include <string.h>

/* More than this go in the calling frame's scratch. */
enum { FEW_ARGUMENTS = 16 };

static int refuse(lw_value *signal, int code, const char *detail)
{
    lw_set_int(signal, code);
    lw_set_string(signal, detail);
    return -1;
}

/* Passes on the VM's last failure as a signal, which is `code` if nothing suits it better. A
 * shortage of memory also fails the calling procedure, whatever that makes of the signal. */
static LW_COLD int pass_on(const lw_vm *vm, int code, lw_value *signal)
{
    const lw_failure *failure = &vm->failure;
    if (failure->status == LW_SIGNAL)
        return refuse(signal, failure->signal, lw_failure_detail(failure));
    if (failure->status == LW_ARGUMENT_COUNT)
        code = LW_SIGNAL_INVALID_ARGUMENTS;
    if (failure->status == LW_NO_MEMORY) {
        lw_call_fault(LW_NO_MEMORY);
        code = LW_SIGNAL_FAILURE;
    }
    return refuse(signal, code, lw_failure_words(failure));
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
    lw_proc *method = NULL;
    if (LW_LIKELY(lw_is_descriptor(descriptor)))
        method = lw_method_of(vm, receiver, descriptor);
    else
        lw_refuse_descriptor(vm, descriptor);
    if (!method)
        return pass_on(vm,
                       vm->failure.status == LW_NOT_FOUND ? LW_SIGNAL_FUNCTION_NOT_FOUND
                                                          : LW_SIGNAL_INVALID_ARGUMENTS,
                       signal);

    size_t count = (size_t)argc + 1;
    lw_value *few[FEW_ARGUMENTS];
    lw_value **all = count <= FEW_ARGUMENTS ? few : lw_frame_scratch(lw_top, count * sizeof *all);
    if (!all) {
        lw_fail_plainly(&vm->failure, LW_NO_MEMORY, descriptor);
        return pass_on(vm, LW_SIGNAL_FAILURE, signal);
    }
    all[0] = receiver;
    for (size_t i = 1; i < count; i++)
        all[i] = argv[i - 1];
    lw_status status = lw_call(method, count, all, result);
    lw_call_note_float();
    return status == LW_OK ? 0 : pass_on(vm, LW_SIGNAL_FAILURE, signal);
}
