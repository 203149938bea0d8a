#include "runtime/chores.h"

#include "runtime/call.h"
#include "runtime/vm.h"

LW_THREAD_LOCAL lw_chores lw_unsettled;

static const char gate_name[] = "(finalisers)";

static _Atomic(lw_chore *) orphans;

void lw_chores_append(lw_chores *to, lw_chores *from)
{
    if (!from->first)
        return;
    *(to->first ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    *from = (lw_chores){0};
}

void lw_chore_add(lw_chore *chore, lw_vm *vm, lw_lane *lane)
{
    if (vm)
        vm->holds++;
    *chore = (lw_chore){chore->run, .vm = vm, .lane = lane};
    lw_chores_append(&lw_unsettled, &(lw_chores){chore, chore});
}

void lw_chore_orphan(lw_chore *chore)
{
    LW_PUSH(&orphans, chore, next);
}

void lw_chores_let_go(lw_vm *vm)
{
    if (vm && --vm->holds == 0) {
        vm->holds = 1;
        lw_chore_add(&vm->teardown, NULL, NULL);
    }
}

void lw_chore_end(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_vm *vm = call->held;
    lw_session *session = call->held_session;
    call->held = NULL;
    call->held_session = NULL;
    lw_chores_let_go(vm);
    lw_session_release(session);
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
        lw_chore_add(chore, vm, chore->lane);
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
            lw_chore_orphan(chore);
        }
    }
}

/* The frame that the lane's work must be left with; or NULL. One that is running such chores takes
 * more, so that a chain of finalisers needs no depth. */
static lw_frame *find_keeper(const lw_lane *lane)
{
    lw_frame *keeper = lw_top->gate && lw_top->gate->name == gate_name ? lw_top : NULL;
    if (!keeper && lw_top->depth == LW_MAX_NESTING)
        keeper = lw_top->outer;
    for (lw_frame *frame = lw_top; frame; frame = frame->outer) {
        const lw_gate *gate = frame->gate;
        if (gate &&
            (!gate->lane || (lane && gate->lane != lane) || (gate->adapter & LW_IN_SESSION)))
            keeper = frame;
    }
    return keeper;
}

/* Takes that lane's chores out of the list. */
static lw_chores pick(lw_chores *chores, const lw_lane *lane)
{
    lw_chores picked = {0};
    lw_chore *next = chores->first;
    *chores = (lw_chores){0};
    for (lw_chore *chore; (chore = next);) {
        next = chore->next;
        chore->next = NULL;
        lw_chores_append(chore->lane == lane ? &picked : chores, &(lw_chores){chore, chore});
    }
    return picked;
}

static void leave_with(lw_frame *frame, lw_chores *chores)
{
    lw_frame_soil(frame, &lw_call_tenant);
    lw_chores_append(&lw_frame_call(frame)->chores, chores);
}

/* Runs what is due on the frame's lane, and adds what falls due on others to the rest. Meanwhile
 * the frame has them all, so that if a chore is left early, unwinding settles them. Gives
 * `failed` back, unless that VM is going. */
static lw_vm *run_in(lw_frame *frame, lw_chores *due, lw_chores *rest, lw_vm *failed)
{
    LW_CLEANUP(lw_unwind_frame) lw_frame *entered = frame;
    lw_call_state *call = lw_frame_call(frame);
    leave_with(frame, due);
    leave_with(frame, rest);
    if (failed)
        lw_call_shield(frame, failed);
    for (lw_chore *chore; (chore = call->chores.first) && chore->lane == frame->gate->lane;) {
        call->chores.first = chore->next;
        call->held = chore->vm;
        chore->run(chore);
        lw_chore_end(frame);
        leave_with(frame, &lw_unsettled);
    }
    lw_chores_append(rest, &call->chores);
    return failed && failed->teardown.run ? NULL : failed;
}

void lw_chores_settle_some(lw_vm *failed)
{
    /* A wait hook may use values, and must not find these. */
    lw_chores rest = lw_unsettled;
    lw_unsettled = (lw_chores){0};
    while (rest.first) {
        lw_lane *lane = rest.first->lane;
        lw_chores due = pick(&rest, lane);
        lw_frame *keeper = find_keeper(lane);
        if (keeper)
            leave_with(keeper, &due);
        else if (lw_lane_visit(lane, &lw_call_tenant, gate_name) == LW_OK)
            failed = run_in(lw_top, &due, &rest, failed);
        else
            give_back(due);
    }
}
