/* A worker's VM, with an interceptor on each procedure that sees who else is in it. */
#include "stress/driver/worker.h"

#include "stress/calls/slots.h"

#include <laneway/host.h>

#include <stdlib.h>

void lane_arrive(worker *self)
{
    board *shared = self->run->shared;
    if (self->lane_depth++ > 0 || PEEK(shared->phase) != PHASE_RUNNING)
        return;
    if (INCREMENT(shared->on_lane) > 0)
        INCREMENT(shared->lane_overlaps);
    INCREMENT(shared->lane_entries);
}

void lane_depart(worker *self)
{
    board *shared = self->run->shared;
    if (--self->lane_depth == 0 && PEEK(shared->phase) == PHASE_RUNNING)
        DECREMENT(shared->on_lane);
}

static void count_inside(call_record *record)
{
    unsigned inside = INCREMENT(record->inside) + 1;
    unsigned most = PEEK(record->most_inside);
    while (inside > most &&
           !atomic_compare_exchange_weak_explicit(&record->most_inside, &most, inside,
                                                  memory_order_relaxed, memory_order_relaxed))
        continue;
}

static lw_status observe(lw_vm *vm, void *data, size_t argc, lw_value **argv, lw_value *result)
{
    (void)vm;
    call_record *record = data;
    worker *self = this_worker;

    /* Otherwise every thread that is waiting for the lane would make one more slow call. */
    self->turned_back = trial_is_over(self->run);
    if (self->turned_back)
        return LW_OK;

    if (record->policy == LW_LEGACY)
        lane_arrive(self);
    count_inside(record);
    POST(self->record->entered, true);
    lw_status status = lw_call_original(argc, argv, result);
    POST(self->record->entered, false);
    DECREMENT(record->inside);
    if (record->policy == LW_LEGACY)
        lane_depart(self);
    return status;
}

static size_t first_of_procedure(const station *place, size_t index)
{
    size_t first = 0;
    while (place->calls[first].proc != place->calls[index].proc)
        first++;
    return first;
}

/* What is the same in every VM goes on the board once, from the first. */
static void publish(const station *place, size_t index, call_record *record)
{
    const call *bound = &place->calls[index];
    record->first_of_procedure = first_of_procedure(place, index);
    record->policy = lw_describe(bound->proc)->policy;
    for (size_t i = 0; i < bound->argc; i++)
        record->arguments_digest = digest_value(record->arguments_digest, bound->given[i]);
    record->bound = true;
}

static bool bind_next(station *place, const trial *run, problem *why)
{
    size_t index = place->bound++;
    call *next = &place->calls[index];
    if (!call_bind(next, &place->where, run->lines[index], why))
        return false;

    call_record *records = run->shared->calls;
    if (!records[index].bound)
        publish(place, index, &records[index]);
    lw_status status =
        lw_intercept(next->proc, observe, &records[records[index].first_of_procedure]);
    return status == LW_OK || problem_from_vm(why, PROBLEM_SYSTEM, place->where.vm, status);
}

static bool furnish(station *place, const trial *run, problem *why)
{
    const stress_plan *plan = run->plan;
    place->last_user = this_worker;
    place->calls = calloc(plan->calls.count, sizeof(call));
    if (!place->calls)
        return problem_no_memory(why);
    if (!scope_open(&place->where, plan->paths, plan->policy, why))
        return false;
    while (place->bound < plan->calls.count)
        if (!bind_next(place, run, why))
            return false;
    return !plan->disturb[DISTURB_NEST] || nesting_prepare(place, why);
}

station *station_open(trial *run)
{
    problem why;
    station *place = calloc(1, sizeof *place);
    if (place ? furnish(place, run, &why) : problem_no_memory(&why))
        return place;
    board_fail(run->shared, &why);
    station_close(place);
    return NULL;
}

void station_close(station *place)
{
    if (!place)
        return;
    for (size_t i = 0; i < place->bound; i++)
        call_release(&place->calls[i]);
    if (place->neighbour)
        lw_vm_destroy(place->neighbour);
    scope_close(&place->where);
    free(place->calls);
    free(place);
}
