#include "runtime/vm.h"

#include "platform/memory.h"
#include "runtime/call.h"
#include "runtime/host.h"
#include "runtime/loading/plugin.h"

#include <laneway/allocator.h>

lw_status lw_vm_create(const lw_vm_options *options, lw_vm **vm)
{
    if (!vm)
        return LW_INVALID;
    *vm = NULL;
    if (options && !LW_IS_WHOLE(options))
        return LW_INVALID;
    /* So that this thread's first call need not allocate. */
    if (!lw_top->caller && lw_thread_make_room() != LW_OK)
        return LW_NO_MEMORY;
    *vm = lw_allocate_zeroed(1, sizeof **vm);
    if (!*vm)
        return LW_NO_MEMORY;
    (*vm)->holds = 1;
    if (options)
        (*vm)->options = *options;
    return LW_OK;
}

const lw_proc *lw_vm_running(const lw_vm *vm, const lw_image *image)
{
    for (const lw_frame *frame = lw_top; frame;
         frame = vm->suspended_calls ? lw_frame_after(frame) : frame->outer) {
        const lw_proc *proc = lw_frame_proc(frame);
        if (proc && proc->vm == vm &&
            (!image || (proc->gate.session && lw_session_image(proc->gate.session) == image)))
            return proc;
    }
    return NULL;
}

/* Finalisers and chores may use the VM and any of its values, so nothing is freed while any is due.
 * The last of them to end has this run again. */
static void tear_down(lw_chore *teardown)
{
    lw_vm *vm = (lw_vm *)teardown;
    lw_chores_take(vm);
    for (lw_root *root = vm->values; root; root = root->older)
        lw_value_blank(&root->value);
    if (--vm->holds > 0)
        return;
    while (vm->values)
        lw_root_free(vm->values);
    while (vm->newest_plugin)
        lw_plugin_remove(vm->newest_plugin);
    lw_host_procs_free(vm);
    lw_methods_forget(&vm->methods);
    lw_free(vm->failure.words);
    lw_free(vm);
    lw_trim();
}

void lw_vm_destroy(lw_vm *vm)
{
    if (!vm || lw_vm_is_misused(vm) || vm->teardown.run)
        return;
    const lw_proc *running = lw_vm_running(vm, NULL);
    if (running) {
        lw_fail(&vm->failure, LW_BUSY, "the VM cannot be destroyed inside its call of %s",
                running->entry->info.name);
        return;
    }
    vm->teardown.run = tear_down;
    tear_down(&vm->teardown);
    lw_chores_adopt_orphans();
    lw_chores_settle();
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

lw_status lw_vm_search(lw_vm *vm, const char *name, lw_match *match, lw_proc **proc)
{
    lw_plugin *owner = NULL;
    lw_names_search(&vm->host_names, name, match);
    for (lw_plugin *plugin = vm->oldest_plugin; plugin && !match->exact; plugin = plugin->newer)
        if (lw_names_search(&plugin->image->names, name, match))
            owner = plugin;
    *proc = NULL;
    if (!lw_matched(match))
        return match->ambiguous ? LW_AMBIGUOUS : LW_NOT_FOUND;
    *proc = owner ? lw_plugin_proc(owner, ((const lw_entry *)match->best.thing)->ordinal)
                  : match->best.thing;
    return *proc ? LW_OK : LW_NO_MEMORY;
}

lw_proc *lw_find(lw_vm *vm, const char *name)
{
    if (!vm)
        return NULL;
    lw_match match = {0};
    lw_proc *proc = NULL;
    lw_status status = name ? lw_vm_search(vm, name, &match, &proc) : LW_NOT_FOUND;
    if (status == LW_AMBIGUOUS)
        lw_fail(&vm->failure, status,
                "several procedures are called %s but for letter case, such as %s", name,
                match.best.name);
    else if (status == LW_NOT_FOUND)
        lw_fail(&vm->failure, status, "no procedure is called %s", name ? name : "(null)");
    return proc;
}
