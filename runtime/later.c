/* What other threads have left for a VM's own to do. */
#include "runtime/call.h"
#include "runtime/vm.h"

void lw_value_release(lw_value *value)
{
    if (!value || !value->is_root)
        return;
    lw_root *root = (lw_root *)value;
    LW_PUSH(&root->vm->released, root, next_released);
}

void lw_vm_post(lw_vm *vm, lw_chore *chore)
{
    if (vm && chore && chore->run)
        LW_PUSH(&vm->chores, chore, next);
}

void lw_vm_run_chores(lw_vm *vm)
{
    static lw_gate gate = {.adapter = LW_ON_LANE, .name = "(the host's chores)"};
    if (!vm->chores || lw_gate_enter(&gate) != LW_OK)
        return;
    LW_CLEANUP(lw_unwind_frame) lw_frame *entered = lw_top;
    /* Only this thread takes chores off the list, so one that it sees there stays until it does. */
    for (lw_chore *chore = vm->chores; chore; chore = vm->chores)
        if (atomic_compare_exchange_weak(&vm->chores, &chore, chore->next))
            chore->run(chore);
}

void lw_vm_collect(lw_vm *vm)
{
    if (!vm)
        return;
    for (lw_root *root = vm->released; root; root = vm->released)
        if (atomic_compare_exchange_weak(&vm->released, &root, root->next_released))
            lw_value_destroy(&root->value);
    if (lw_may_finalize_now()) {
        lw_vm_run_chores(vm);
        lw_payloads_finalize_orphans();
    }
}
