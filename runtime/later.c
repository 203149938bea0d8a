/* What other threads have left for a VM's own to do. */
#include "runtime/call.h"
#include "runtime/vm.h"

void lw_value_release(lw_value *value)
{
    if (!value || value->place != LW_IN_A_VM)
        return;
    lw_root *root = (lw_root *)value;
    LW_PUSH(&root->vm->released, root, next_released);
}

void lw_vm_post(lw_vm *vm, lw_chore *chore)
{
    if (!vm || !chore || !chore->run)
        return;
    chore->lane = &lw_process_lane;
    LW_PUSH(&vm->chores, chore, next);
}

void lw_vm_collect(lw_vm *vm)
{
    if (!vm)
        return;
    lw_root *next = atomic_exchange(&vm->released, NULL);
    for (lw_root *root; (root = next);) {
        next = root->next_released;
        lw_root_free(root);
    }
    lw_chores_take(vm);
    lw_chores_adopt_orphans();
    lw_chores_settle();
}
