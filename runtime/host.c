/* The host's procedures and interceptors. Each is reached through a small RXPA procedure, so that
 * lw_call treats it exactly as it does a plugin's. */
#include "runtime/host.h"

#include "platform/memory.h"
#include "runtime/loading/policy.h"
#include "runtime/outcome.h"
#include "runtime/vm.h"

typedef struct lw_host_proc {
    lw_proc proc;
    lw_entry *entry;
    lw_host_function *function;
    void *data;
    struct lw_host_proc *older;
} lw_host_proc;

static void run(lw_host_function *function, void *data, rxinteger argc, void **argv, void *result)
{
    lw_frame *frame = lw_top;
    lw_vm *vm = lw_frame_proc(frame)->vm;
    size_t failures = vm->failure.serial;
    lw_status status = function(vm, data, (size_t)argc, (lw_value **)argv, result);
    /* A gate that the function forgot to leave must not be taken for this call's frame. */
    if (LW_UNLIKELY(lw_top != frame))
        lw_unwind_to(frame->depth);
    if (status != LW_OK) {
        lw_call_fault(status);
        lw_frame_call(frame)->fault_worded =
            vm->failure.serial != failures && vm->failure.status == status;
    }
}

static void run_definition(rxinteger argc, void **argv, void *result, void *signal)
{
    (void)signal;
    const lw_host_proc *host = (const lw_host_proc *)lw_frame_proc(lw_top);
    run(host->function, host->data, argc, argv, result);
}

static void run_interceptor(rxinteger argc, void **argv, void *result, void *signal)
{
    const lw_proc *proc = lw_frame_proc(lw_top);
    lw_call_state *call = lw_frame_call(lw_top);
    call->intercepting = true;
    call->signal_handle = signal;
    run(proc->interceptor, proc->interceptor_data, argc, argv, result);
    call->intercepting = false;
}

static const char *find_mistake(const lw_definition *definition)
{
    if (!definition || !LW_IS_WHOLE(definition))
        return "it is missing, or its size is wrong";
    if (!definition->name || !*definition->name)
        return "it has no name";
    if (!definition->function)
        return "it has no function";
    if (definition->policy != LW_LEGACY && definition->policy != LW_REENTRANT)
        return "its policy must be legacy or reentrant";
    return NULL;
}

static lw_status define(lw_vm *vm, const lw_definition *definition, bool is_method, lw_proc **proc)
{
    if (proc)
        *proc = NULL;
    if (!vm)
        return LW_INVALID;
    if (lw_vm_is_misused(vm))
        return LW_MISUSE;
    const char *mistake = find_mistake(definition);
    if (mistake)
        return lw_fail(&vm->failure, LW_INVALID, "the definition is invalid: %s", mistake);
    if (lw_names_contain(&vm->host_names, definition->name))
        return lw_fail_plainly(&vm->failure, LW_DUPLICATE, definition->name);

    lw_host_proc *host = lw_allocate(sizeof *host);
    lw_entry *entry = lw_entry_create(&(lw_registration){"the host", definition->name,
                                                         definition->returns, definition->arguments,
                                                         run_definition, .is_method = is_method});
    lw_status status = LW_OK;
    if (entry && entry->info.problem)
        status = lw_fail(&vm->failure, LW_BAD_SIGNATURE, "%s", entry->info.problem);
    else if (!host || !entry || !lw_names_add(&vm->host_names, entry->info.name, &host->proc))
        status = lw_fail_plainly(&vm->failure, LW_NO_MEMORY, definition->name);
    if (status != LW_OK || !host || !entry) {
        lw_entry_destroy(entry);
        lw_free(host);
        return status;
    }

    lw_claim claim = {definition->policy == LW_LEGACY ? LW_DECLARED_NONE : LW_DECLARED_REENTRANT,
                      "the host defined it so"};
    lw_entry_claim(entry, claim);
    *host = (lw_host_proc){.entry = entry, definition->function, definition->data, vm->hosts};
    lw_proc_bind(&host->proc, entry, vm, NULL);
    vm->hosts = host;
    lw_methods_forget(&vm->methods);
    if (proc)
        *proc = &host->proc;
    return LW_OK;
}

lw_status lw_define(lw_vm *vm, const lw_definition *definition, lw_proc **proc)
{
    return define(vm, definition, false, proc);
}

lw_status lw_define_method(lw_vm *vm, const lw_definition *definition, lw_proc **proc)
{
    return define(vm, definition, true, proc);
}

lw_status lw_define_class(lw_vm *vm, const char *name, const char *interface_name)
{
    if (!vm)
        return LW_INVALID;
    if (lw_vm_is_misused(vm))
        return LW_MISUSE;
    if (!name || !*name || (interface_name && !*interface_name))
        return lw_fail(&vm->failure, LW_INVALID, "a class or an interface needs a name");
    lw_methods_forget(&vm->methods);
    bool defined =
        lw_classes_declare(&vm->host_classes, name, false) &&
        (!interface_name || lw_classes_implement(&vm->host_classes, name, interface_name));
    return defined ? LW_OK : lw_fail_plainly(&vm->failure, LW_NO_MEMORY, name);
}

void lw_host_procs_free(lw_vm *vm)
{
    while (vm->hosts) {
        lw_host_proc *host = vm->hosts;
        vm->hosts = host->older;
        lw_entry_destroy(host->entry);
        lw_free(host);
    }
    lw_names_free(&vm->host_names);
    lw_classes_free(&vm->host_classes);
}

lw_status lw_raise(lw_vm *vm, int code, const char *detail)
{
    if (!vm)
        return LW_INVALID;
    const lw_proc *proc = lw_frame_proc(lw_top);
    return lw_fail_signal(&vm->failure, proc ? proc->entry->info.name : "the host",
                          code ? code : LW_SIGNAL_OTHER, detail ? detail : "");
}

lw_status lw_intercept(lw_proc *proc, lw_host_function *function, void *data)
{
    if (!proc)
        return LW_INVALID;
    proc->function = function ? run_interceptor : proc->entry->function;
    proc->interceptor = function;
    proc->interceptor_data = data;
    return LW_OK;
}

static lw_status run_original(const lw_proc *proc, size_t argc, lw_value **argv, lw_value *result,
                              lw_value *signal)
{
    if (proc->entry->function == run_definition) {
        const lw_host_proc *host = (const lw_host_proc *)proc;
        return host->function(proc->vm, host->data, argc, argv, result);
    }
    proc->entry->function((rxinteger)argc, (void **)argv, result, signal);
    return proc->entry->takes_foreign_values ? LW_OK : lw_take_signal(proc, signal);
}

lw_status lw_call_original(size_t argc, lw_value **argv, lw_value *result)
{
    const lw_proc *proc = lw_frame_proc(lw_top);
    lw_call_state *call = lw_frame_call(lw_top);
    if (!proc || !call->intercepting)
        return LW_INVALID;
    call->intercepting = false;
    lw_status status = run_original(proc, argc, argv, result, call->signal_handle);
    call->intercepting = true;
    return status;
}
