/* The steps that a worker takes. */
#include "stress/driver/worker.h"

#include "stress/calls/digest.h"
#include "stress/driver/outcome.h"

_Thread_local worker *this_worker;

bool worker_call(worker *self, size_t index)
{
    trial *run = self->run;
    call_record *record = &run->shared->calls[index];
    const call *bound = station_call(self->place, run, index);
    lw_vm *vm = self->place->where.vm;

    self->turned_back = false;
    POST(self->record->calling, record);
    lw_status status = call_make(bound);
    POST(self->record->calling, NULL);
    POST(self->record->beats, PEEK(self->record->beats) + 1);
    if (self->turned_back)
        return false;

    problem why;
    bool returned = status == LW_OK || status == LW_SIGNAL;
    bool ok = returned ? outcome_judge(run, index, (outcome){bound, vm, status == LW_SIGNAL}, &why)
                       : problem_from_vm(&why, PROBLEM_PROCEDURE, vm, status);
    if (!ok)
        board_fail(run->shared, &why);
    return ok;
}

/* Whether to cause the disturbance in this step. The first step has them all, so that they happen
 * even when calls are slow. */
static bool is_due(worker *self, disturbance kind)
{
    static const size_t mean_steps_between[DISTURBANCES] = {
        [DISTURB_CHURN] = 256,
        [DISTURB_MOVE] = 64,
        [DISTURB_FAIL_LOADS] = 1024,
        [DISTURB_NEST] = 4,
    };
    if (!self->run->plan->disturb[kind])
        return false;
    return random_below(&self->random_state, mean_steps_between[kind]) == 0 ||
           PEEK(self->record->steps) == 0;
}

static void count(const worker *self, disturbance kind)
{
    INCREMENT(self->run->shared->disturbances[kind]);
}

static bool churn(worker *self)
{
    station_close(self->place);
    self->place = station_open(self->run);
    if (self->place)
        count(self, DISTURB_CHURN);
    return self->place;
}

/* The exchange is the synchronisation that a host owes a VM when it moves it. */
static void move(worker *self)
{
    self->place = atomic_exchange_explicit(&self->run->spare, self->place, memory_order_acq_rel);
    if (self->place->last_user != self)
        count(self, DISTURB_MOVE);
    self->place->last_user = self;
}

static bool fail_loads(worker *self)
{
    problem why;
    bool intact = check_rollback(self->run, self->place, &why);
    if (intact)
        count(self, DISTURB_FAIL_LOADS);
    else
        board_fail(self->run->shared, &why);
    return intact;
}

static bool disturb(worker *self)
{
    if (is_due(self, DISTURB_CHURN) && !churn(self))
        return false;
    if (is_due(self, DISTURB_MOVE))
        move(self);
    return !is_due(self, DISTURB_FAIL_LOADS) || fail_loads(self);
}

void worker_step(worker *self)
{
    if (!disturb(self))
        return;

    /* Going through the calls in order at first leaves none out of a short run. */
    uint64_t step = PEEK(self->record->steps);
    size_t calls = self->run->plan->calls.count;
    size_t index =
        step < calls ? (self->index + step) % calls : random_below(&self->random_state, calls);
    bool nests = is_due(self, DISTURB_NEST);
    if (!(nests ? nested_call(self, index) : worker_call(self, index)))
        return;
    if (nests)
        count(self, DISTURB_NEST);
    INCREMENT(self->run->shared->calls[index].made);
    POST(self->record->steps, step + 1);
}
