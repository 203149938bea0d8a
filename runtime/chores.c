#include "runtime/chores.h"

#include "runtime/call.h"
#include "runtime/vm.h"

LW_THREAD_LOCAL lw_chores lw_unsettled;

static lw_gate gate = {.adapter = LW_ON_LANE, .tenant = &lw_call_tenant, .name = "(finalisers)"};

static _Atomic(lw_chore *) orphans;

void lw_chores_append(lw_chores *to, lw_chores *from)
{
    if (!from->first)
        return;
    *(to->first ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    *from = (lw_chores){0};
}

void lw_chore_add(lw_chore *chore, lw_vm *vm)
{
    if (vm)
        vm->holds++;
    *chore = (lw_chore){chore->run, .vm = vm};
    lw_chores_append(&lw_unsettled, &(lw_chores){chore, chore});
}

void lw_chores_let_go(lw_vm *vm)
{
    if (vm && --vm->holds == 0) {
        vm->holds = 1;
        lw_chore_add(&vm->teardown, NULL);
    }
}

/* Empties a list that any thread may push onto, and gives it oldest first. */
static lw_chores take(_Atomic(lw_chore *) *list)
{
    lw_chore *newest = *list ? atomic_exchange(list, NULL) : NULL;
    lw_chores taken = {.last = newest};
    for (lw_chore *chore; (chore = newest);) {
        newest = chore->next;
        chore->next = taken.first;
        taken.first = chore;
    }
    return taken;
}

void lw_chores_take(lw_vm *vm)
{
    lw_chores taken = take(&vm->overdue);
    lw_chores posted = take(&vm->chores);
    lw_chores_append(&taken, &posted);
    for (lw_chore *chore; (chore = taken.first);) {
        taken.first = chore->next;
        lw_chore_add(chore, vm);
    }
}

void lw_chores_adopt_orphans(void)
{
    lw_chores adopted = take(&orphans);
    lw_chores_append(&lw_unsettled, &adopted);
}

static void give_back(lw_chores chores)
{
    for (lw_chore *chore; (chore = chores.first);) {
        lw_vm *vm = chore->vm;
        chores.first = chore->next;
        if (vm && !vm->teardown.run) {
            LW_PUSH(&vm->overdue, chore, next);
            vm->holds--;
        } else {
            LW_PUSH(&orphans, chore, next);
        }
    }
}

/* The frame that the work must be left with; or NULL. One that is running chores takes more, so
 * that a chain of finalisers needs no depth. */
static lw_frame *find_keeper(void)
{
    lw_frame *keeper = lw_top->gate == &gate ? lw_top : NULL;
    if (!keeper && lw_top->depth == LW_MAX_NESTING)
        keeper = lw_top->outer;
    for (lw_frame *frame = lw_top; frame; frame = frame->outer)
        if (frame->gate && frame->gate->adapter != LW_ON_LANE)
            keeper = frame;
    return keeper;
}

static void leave_with(lw_frame *frame, lw_chores *chores)
{
    lw_frame_soil(frame, &lw_call_tenant);
    lw_chores_append(&lw_frame_call(frame)->chores, chores);
}

/* If a chore is left early, unwinding the frame lets go of its VM and settles the rest. */
static void run_in(lw_frame *frame)
{
    LW_CLEANUP(lw_unwind_frame) lw_frame *entered = frame;
    lw_call_state *call = lw_frame_call(frame);
    for (lw_chore *chore; (chore = call->chores.first);) {
        call->chores.first = chore->next;
        call->held = chore->vm;
        chore->run(chore);
        lw_chores_let_go(call->held);
        call->held = NULL;
        leave_with(frame, &lw_unsettled);
    }
}

void lw_chores_settle_some(void)
{
    /* A wait hook may use values, and must not find these. */
    lw_chores chores = lw_unsettled;
    lw_unsettled = (lw_chores){0};
    lw_frame *keeper = find_keeper();
    if (keeper) {
        leave_with(keeper, &chores);
    } else if (lw_gate_enter(&gate) == LW_OK) {
        leave_with(lw_top, &chores);
        run_in(lw_top);
    } else {
        give_back(chores);
    }
}
