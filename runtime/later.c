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

/* Chores whose VMs were destroyed when the lane could not be had. */
static _Atomic(lw_chore *) orphans;

static void run_chores(_Atomic(lw_chore *) *list)
{
    static lw_gate gate = {.adapter = LW_ON_LANE, .name = "(the host's chores)"};
    if (!*list || lw_gate_enter(&gate) != LW_OK)
        return;
    LW_CLEANUP(lw_unwind_frame) lw_frame *entered = lw_top;
    /* Chores are taken off only on the lane, so one that is seen there stays until it is taken. */
    for (lw_chore *chore = *list; chore; chore = *list)
        if (atomic_compare_exchange_weak(list, &chore, chore->next))
            chore->run(chore);
}

void lw_vm_finish_chores(lw_vm *vm)
{
    run_chores(&vm->chores);
    lw_chore *next = atomic_exchange(&vm->chores, NULL);
    for (lw_chore *chore; (chore = next);) {
        next = chore->next;
        LW_PUSH(&orphans, chore, next);
    }
}

void lw_vm_collect(lw_vm *vm)
{
    if (!vm)
        return;
    for (lw_root *root = vm->released; root; root = vm->released)
        if (atomic_compare_exchange_weak(&vm->released, &root, root->next_released))
            lw_value_destroy(&root->value);
    if (lw_may_finalize_now()) {
        run_chores(&vm->chores);
        run_chores(&orphans);
        lw_payloads_finalize_orphans();
    }
}
