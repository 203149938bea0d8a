#include "runtime/vm.h"

#include "platform/memory.h"
#include "runtime/call.h"
#include "runtime/host.h"
#include "runtime/plugin.h"

lw_status lw_vm_create(const lw_vm_options *options, lw_vm **vm)
{
    if (!vm)
        return LW_INVALID;
    *vm = NULL;
    if (options && !LW_IS_WHOLE(options))
        return LW_INVALID;
    /* So that this thread's first call need not allocate. */
    if (!lw_top->seat && lw_thread_make_room() != LW_OK)
        return LW_NO_MEMORY;
    *vm = lw_allocate_zeroed(1, sizeof **vm);
    if (!*vm)
        return LW_NO_MEMORY;
    if (options)
        (*vm)->options = *options;
    return LW_OK;
}

void lw_vm_destroy(lw_vm *vm)
{
    if (!vm || lw_vm_is_misused(vm))
        return;
    for (const lw_frame *frame = lw_top; frame; frame = lw_frame_after(frame)) {
        const lw_proc *proc = lw_frame_proc(frame);
        if (proc && proc->vm == vm) {
            lw_fail(&vm->failure, LW_BUSY, "the VM cannot be destroyed inside its call of %s",
                    proc->entry->info.name);
            return;
        }
    }
    do {
        lw_vm_collect(vm);
        /* A finaliser may release other values, which must then leave that list first. */
        while (vm->values && !vm->released)
            lw_value_destroy(&vm->values->value);
    } while (vm->released);
    lw_vm_finish_chores(vm);
    while (vm->newest_plugin)
        lw_plugin_remove(vm->newest_plugin);
    lw_host_procs_free(vm);
    lw_methods_forget(&vm->methods);
    lw_free(vm->failure.words);
    lw_free(vm);
}

void *lw_vm_data(const lw_vm *vm)
{
    return vm ? vm->options.data : NULL;
}

const char *lw_vm_error(const lw_vm *vm)
{
    return vm ? lw_failure_words(&vm->failure) : "there is no VM";
}

lw_status lw_vm_status(const lw_vm *vm)
{
    return vm ? vm->failure.status : LW_INVALID;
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
        lw_fail(&vm->failure, LW_AMBIGUOUS,
                "several procedures are called %s but for letter case, such as %s", name,
                match.best.name);
    else if (!proc)
        lw_fail(&vm->failure, LW_NOT_FOUND, "no procedure is called %s", name ? name : "(null)");
    return proc;
}
