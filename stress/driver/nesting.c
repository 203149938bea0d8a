/* Calls made from inside the host's own procedures and methods, in two VMs. */
#include "stress/calls/digest.h"
#include "stress/driver/worker.h"

#include <laneway/host.h>

enum { DEEPEST = 4 };

/* A nested call on its way in. */
typedef struct errand {
    size_t index;
    size_t relays_left;
    bool ran;
} errand;

static _Thread_local errand current;

static bool is_method(relay_kind kind)
{
    return kind == RELAY_METHOD || kind == RELAY_METHOD_ON_LANE;
}

static void go_inwards(worker *self)
{
    if (current.relays_left-- == 0) {
        current.ran = worker_call(self, current.index);
        return;
    }
    station *place = self->place;
    bool at_home = random_below(&self->random_state, 2);
    relays *next = at_home ? &place->own_relays : &place->neighbour_relays;
    relay_kind kind = (relay_kind)random_below(&self->random_state, RELAY_KINDS);
    lw_status status = lw_call(next->procs[kind], is_method(kind), &next->receiver, NULL);
    if (status != LW_OK) {
        problem why;
        problem_from_vm(&why, PROBLEM_PROCEDURE, at_home ? place->where.vm : place->neighbour,
                        status);
        board_fail(self->run->shared, &why);
    }
}

static lw_status relay(lw_vm *vm, void *data, size_t argc, lw_value **argv, lw_value *result)
{
    (void)vm, (void)argc, (void)argv, (void)result;
    const lw_definition *definition = data;
    size_t lane = definition->policy == LW_LEGACY ? PROCESS_LANE : NO_LANE;
    lane_arrive(this_worker, lane);
    go_inwards(this_worker);
    lane_depart(this_worker, lane);
    return LW_OK;
}

bool nested_call(worker *self, size_t index)
{
    current =
        (errand){.index = index, .relays_left = 1 + random_below(&self->random_state, DEEPEST)};
    go_inwards(self);
    return current.ran;
}

static bool define_relays(lw_vm *vm, relays *made, problem *why)
{
    static const lw_definition definitions[RELAY_KINDS] = {
        [RELAY_PROCEDURE_ON_LANE] = {.name = "laneway.relay_on_lane", .policy = LW_LEGACY},
        [RELAY_PROCEDURE] = {.name = "laneway.relay_off_lane", .policy = LW_REENTRANT},
        [RELAY_METHOD_ON_LANE] = {.name = "laneway.relay.on_lane", .policy = LW_LEGACY},
        [RELAY_METHOD] = {.name = "laneway.relay.off_lane", .policy = LW_REENTRANT},
    };
    made->receiver = lw_value_create(vm);
    if (lw_set_class(made->receiver, "laneway.relay") != LW_OK)
        return problem_no_memory(why);

    for (relay_kind kind = 0; kind < RELAY_KINDS; kind++) {
        lw_definition each = definitions[kind];
        each.size = sizeof each;
        each.function = relay;
        each.data = (void *)&definitions[kind];
        lw_status status =
            (is_method(kind) ? lw_define_method : lw_define)(vm, &each, &made->procs[kind]);
        if (status != LW_OK)
            return problem_from_vm(why, PROBLEM_SYSTEM, vm, status);
    }
    return true;
}

bool nesting_prepare(station *place, problem *why)
{
    if (lw_vm_create(NULL, &place->neighbour) != LW_OK)
        return problem_no_memory(why);
    return define_relays(place->where.vm, &place->own_relays, why) &&
           define_relays(place->neighbour, &place->neighbour_relays, why);
}
