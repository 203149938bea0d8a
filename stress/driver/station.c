/* A worker's VM, with an interceptor on each procedure that sees who else is in it. */
#include "stress/driver/worker.h"

#include "stress/calls/digest.h"
#include "stress/sandbox/sandbox.h"

#include <laneway/host.h>

#include <stdlib.h>
#include <string.h>

void lane_arrive(worker *self, size_t lane)
{
    board *shared = self->run->shared;
    if (lane >= NO_LANE || self->lane_depths[lane]++ > 0 || PEEK(shared->phase) != PHASE_RUNNING)
        return;
    if (INCREMENT(shared->lanes[lane].inside) > 0)
        INCREMENT(shared->lanes[lane].overlaps);
    INCREMENT(shared->lanes[lane].entries);
}

void lane_depart(worker *self, size_t lane)
{
    board *shared = self->run->shared;
    if (lane < NO_LANE && --self->lane_depths[lane] == 0 && PEEK(shared->phase) == PHASE_RUNNING)
        DECREMENT(shared->lanes[lane].inside);
}

/* Takes a new record for a lane that no earlier call was on. */
static size_t lane_of(board *shared, const lw_proc_info *info)
{
    if (info->policy != LW_LEGACY && info->policy != LW_NAMED_LANE)
        return NO_LANE;
    for (size_t lane = 0; lane < LANES; lane++) {
        char *policy = shared->lanes[lane].policy;
        if (!*policy)
            snprintf(policy, POLICY_SIZE, "%s", info->policy_name);
        if (strncasecmp(policy, info->policy_name, POLICY_SIZE) == 0)
            return lane;
    }
    return NO_LANE;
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

    lane_arrive(self, record->lane);
    count_inside(record);
    POST(self->record->entered, true);
    lw_status status = lw_call_original(argc, argv, result);
    POST(self->record->entered, false);
    DECREMENT(record->inside);
    lane_depart(self, record->lane);
    return status;
}

typedef struct placing {
    uintptr_t proc;
    size_t index;
} placing;

static int by_procedure(const void *left, const void *right)
{
    const placing *a = left;
    const placing *b = right;
    if (a->proc != b->proc)
        return a->proc < b->proc ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void publish_call(const station *place, const trial *run, size_t index, size_t first)
{
    const call *bound = station_call(place, run, index);
    const size_t *sources = stress_line(run->plan, index)->sources + 1;
    call_record *record = &run->shared->calls[index];
    record->first_of_procedure = first;
    snprintf(record->policy, POLICY_SIZE, "%s", lw_describe(bound->proc)->policy_name);
    record->lane = lane_of(run->shared, lw_describe(bound->proc));
    for (size_t i = 0; i < bound->argc; i++)
        record->arguments_digest = bound->given[i]
                                       ? digest_value(record->arguments_digest, bound->given[i])
                                       : digest_number(record->arguments_digest, sources[i]);
    call_record *leader = &run->shared->calls[first];
    leader->has_variety |= record->arguments_digest != leader->arguments_digest;
    record->bound = true;
}

/* What is the same in every VM goes on the board once, from the first. */
static bool publish(const station *place, const trial *run, problem *why)
{
    size_t count = run->plan->calls.count;
    placing *order = calloc(count + 1, sizeof *order);
    if (!order)
        return problem_no_memory(why);
    for (size_t i = 0; i < count; i++)
        order[i] = (placing){(uintptr_t)station_call(place, run, i)->proc, i};
    qsort(order, count, sizeof *order, by_procedure);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = order[i].proc == order[first].proc ? first : i;
        publish_call(place, run, order[i].index, order[first].index);
    }
    free(order);
    return true;
}

static bool watch_call(station *place, const trial *run, size_t index, problem *why)
{
    call_record *records = run->shared->calls;
    lw_status status = lw_intercept(station_call(place, run, index)->proc, observe,
                                    &records[records[index].first_of_procedure]);
    return status == LW_OK || problem_from_vm(why, PROBLEM_SYSTEM, place->where.vm, status);
}

/* A made-up line may well be refused in a second VM, which is no mistake of the user's. */
static bool set_up(station *place, const trial *run, size_t index, problem *why)
{
    const script_line *line = &run->plan->script.lines[index];
    POST(run->shared->setting_up, index);
    lw_status status = call_make(&place->lines[index]);
    POST(run->shared->setting_up, NO_LINE);
    INCREMENT(this_worker->record->beats);
    if (status == LW_OK || (status == LW_SIGNAL && run->plan->confinement != CONFINED_NOT))
        return true;
    problem_from_vm(why, PROBLEM_PROCEDURE, place->where.vm, status);
    return problem_within(why, "%s%sthe set-up line <%s> failed", line->origin ? line->origin : "",
                          line->origin ? ": " : "", line->text);
}

/* Binds every line before it makes any, so that a mistake in one has no side effects. */
static bool prepare_calls(station *place, const trial *run, problem *why)
{
    const stress_plan *plan = run->plan;
    bool ok = true;
    for (size_t i = 0; ok && i < plan->script.count; i++)
        ok = !run->needed[i] || call_bind_line(place->lines, &place->where, &plan->script, i, why);
    for (size_t i = 0; ok && i < plan->calls.count; i++)
        ok = call_bind_line(place->lines, &place->where, &plan->script, plan->calls.lines[i], why);
    for (size_t i = 0; ok && i < plan->script.count; i++)
        ok = !run->needed[i] || set_up(place, run, i, why);
    ok = ok && (run->shared->calls->bound || publish(place, run, why));
    for (size_t i = 0; ok && i < plan->calls.count; i++)
        ok = watch_call(place, run, i, why);
    return ok;
}

static bool furnish(station *place, const trial *run, problem *why)
{
    const stress_plan *plan = run->plan;
    place->last_user = this_worker;
    place->lines = calloc(plan->script.count, sizeof(call));
    if (!place->lines)
        return problem_no_memory(why);
    place->line_count = plan->script.count;
    bool moves = plan->confinement != CONFINED_NOT && !run->shared->calls->bound;
    return (moves ? sandbox_open_scope : scope_open)(&place->where, plan->paths, &plan->options,
                                                     why) &&
           prepare_calls(place, run, why) &&
           (!plan->disturb[DISTURB_NEST] || nesting_prepare(place, why));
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
    for (size_t i = 0; i < place->line_count; i++)
        call_release(&place->lines[i]);
    if (place->neighbour)
        lw_vm_destroy(place->neighbour);
    scope_close(&place->where);
    free(place->lines);
    free(place);
}
