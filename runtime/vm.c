#include "runtime/vm.h"

#include "runtime/call.h"
#include "runtime/host.h"
#include "runtime/plugin.h"

#include <stdlib.h>

lw_status lw_vm_create(const lw_vm_options *options, lw_vm **vm)
{
    if (!vm)
        return LW_INVALID;
    *vm = NULL;
    if (options && options->size && options->size < sizeof *options)
        return LW_INVALID;
    lw_barrier_prepare();
    /* So that this thread's first call need not allocate. */
    if (!lw_top->seat && lw_gate_prepare() != LW_OK)
        return LW_NO_MEMORY;
    *vm = calloc(1, sizeof **vm);
    if (!*vm)
        return LW_NO_MEMORY;
    (*vm)->data = options ? options->data : NULL;
    return LW_OK;
}

void lw_vm_destroy(lw_vm *vm)
{
    if (!vm || lw_vm_is_misused(vm))
        return;
    for (const lw_frame *frame = lw_top; frame; frame = frame->outer) {
        const lw_proc *proc = lw_frame_proc(frame);
        if (proc && proc->vm == vm) {
            lw_fail(&vm->failure, LW_BUSY, "the VM cannot be destroyed inside its call of %s",
                    proc->entry->info.name);
            return;
        }
    }
    while (vm->values)
        lw_value_destroy(&vm->values->value);
    while (vm->newest_plugin)
        lw_plugin_remove(vm->newest_plugin);
    lw_host_procs_free(vm);
    lw_methods_forget(&vm->methods);
    free(vm->failure.words);
    free(vm);
}

void *lw_vm_data(const lw_vm *vm)
{
    return vm ? vm->data : NULL;
}

const char *lw_vm_error(const lw_vm *vm)
{
    return vm ? lw_failure_words(&vm->failure) : "there is no VM";
}

int lw_vm_signal(const lw_vm *vm)
{
    return vm ? vm->failure.signal : 0;
}

const char *lw_vm_signal_detail(const lw_vm *vm)
{
    return vm ? lw_failure_detail(&vm->failure) : "";
}

lw_proc *lw_vm_search(lw_vm *vm, const char *name, lw_match *match)
{
    lw_proc *proc = lw_names_search(&vm->host_names, name, match) ? match->best.thing : NULL;
    for (lw_plugin *plugin = vm->oldest_plugin; plugin && !match->exact; plugin = plugin->newer)
        if (lw_names_search(&plugin->image->names, name, match))
            proc = &plugin->procs[((const lw_entry *)match->best.thing)->ordinal];
    return match->ambiguous ? NULL : proc;
}

lw_proc *lw_find(lw_vm *vm, const char *name)
{
    if (!vm)
        return NULL;
    lw_match match = {0};
    lw_proc *proc = name ? lw_vm_search(vm, name, &match) : NULL;
    if (match.ambiguous)
        lw_fail(&vm->failure, LW_INVALID,
                "several procedures are called %s but for letter case, such as %s", name,
                match.best.name);
    else if (!proc)
        lw_fail(&vm->failure, LW_INVALID, "no procedure is called %s", name ? name : "(null)");
    return proc;
}
