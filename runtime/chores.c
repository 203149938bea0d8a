#include "runtime/chores.h"

#include "runtime/call.h"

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

void lw_chore_add(lw_chore *chore)
{
    chore->next = NULL;
    lw_chores_append(&lw_unsettled, &(lw_chores){chore, chore});
}

void lw_chores_take(_Atomic(lw_chore *) *list)
{
    lw_chore *newest = *list ? atomic_exchange(list, NULL) : NULL;
    lw_chores taken = {.last = newest};
    for (lw_chore *chore; (chore = newest);) {
        newest = chore->next;
        chore->next = taken.first;
        taken.first = chore;
    }
    lw_chores_append(&lw_unsettled, &taken);
}

void lw_chores_adopt_orphans(void)
{
    lw_chores_take(&orphans);
}

/* Pushes them as one, newest on top, so that whoever adopts them has them all and in order. */
static void orphan_all(void)
{
    lw_chore *oldest = lw_unsettled.first;
    lw_chore *newest = oldest;
    for (lw_chore *chore = oldest->next, *next; chore; newest = chore, chore = next) {
        next = chore->next;
        chore->next = newest;
    }
    lw_unsettled = (lw_chores){0};
    LW_PUSH_RUN(&orphans, newest, oldest, next);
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

static lw_chores *leave_with(lw_frame *frame)
{
    lw_chores *chores = &lw_frame_call(frame)->chores;
    lw_frame_soil(frame, &lw_call_tenant);
    lw_chores_append(chores, &lw_unsettled);
    return chores;
}

/* If a chore is left early, unwinding the frame settles the rest. */
static void run_in(lw_frame *frame)
{
    LW_CLEANUP(lw_unwind_frame) lw_frame *entered = frame;
    lw_chores *chores = leave_with(frame);
    for (lw_chore *chore; (chore = chores->first);) {
        chores->first = chore->next;
        chore->run(chore);
    }
}

bool lw_chores_settle_before(lw_chore *sequel)
{
    lw_frame *keeper = find_keeper();
    /* A wait hook may use values, and must not find these. */
    lw_chores mine = lw_unsettled;
    lw_unsettled = (lw_chores){0};
    bool entered = !keeper && lw_gate_enter(&gate) == LW_OK;
    lw_unsettled = mine;
    if (entered) {
        run_in(lw_top);
        return true;
    }
    if (sequel)
        lw_chore_add(sequel);
    if (keeper)
        leave_with(keeper);
    else
        orphan_all();
    return false;
}
