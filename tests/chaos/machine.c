/* A VM's life: creating, loading, lending values to other threads, and destroying. */
#include "tests/chaos/chaos.h"

#include <stdio.h>
#include <stdlib.h>

#define PATH(plugin) [plugin] = PLUGIN_DIRECTORY "/" #plugin ".rxplugin"
static const char *const paths[] = {PATH(PLAIN), PATH(LEFT), PATH(RIGHT), PATH(PASSING),
                                    PATH(DOOMED)};

static const lw_load_options options = {.policy = "LEFT.demoted=legacy,RIGHT.demoted=legacy"};

bool in_time(lw_status status)
{
    if (status != LW_OK && !(status == LW_TIMED_OUT && round_has_deadlines))
        fail_check(lw_status_name(status), __FILE__, __LINE__);
    me->tally[TIMEOUTS] += status == LW_TIMED_OUT;
    return status == LW_OK;
}

static lw_status act_as_method(lw_vm *vm, void *data, size_t argc, lw_value **argv,
                               lw_value *result)
{
    (void)vm, (void)data, (void)argc, (void)argv, (void)result;
    act();
    return LW_OK;
}

void open_machine(struct machine *machine)
{
    static const lw_definition method = {
        .name = "chaos.actor.act", .policy = LW_REENTRANT, .function = act_as_method};
    *machine = (struct machine){0};
    CHECK(lw_vm_create(NULL, &machine->vm) == LW_OK);
    machine->argument = lw_value_create(machine->vm);
    machine->result = lw_value_create(machine->vm);
    machine->receiver = lw_value_create(machine->vm);
    CHECK(lw_set_class(machine->receiver, "chaos.actor") == LW_OK);
    CHECK(lw_define_method(machine->vm, &method, NULL) == LW_OK);
}

void close_machine(struct machine *machine)
{
    lw_vm_destroy(machine->vm);
    me->tally[VMS_DESTROYED]++;
}

bool load_plugin(struct machine *machine, enum plugin plugin)
{
    lw_plugin *loaded;
    me->newest[plugin] = NULL;
    if (!in_time(lw_load(machine->vm, paths[plugin], &options, &loaded)))
        return false;
    if (machine->plugins[plugin]) {
        CHECK(loaded == machine->plugins[plugin] && !me->newest[plugin]);
    } else {
        machine->plugins[plugin] = loaded;
        machine->sessions[plugin] = me->newest[plugin];
    }
    me->tally[LOADS]++;
    return true;
}

static int64_t count_sessions(void)
{
    return (int64_t)me->tally[SESSIONS_MADE] - (int64_t)me->tally[SESSIONS_DESTROYED];
}

void fail_to_load(struct machine *machine)
{
    const char *all[] = {paths[roll(LASTING_PLUGINS)], paths[roll(8) ? LEFT : PASSING],
                         paths[RIGHT], paths[DOOMED]};
    int64_t sessions = count_sessions();
    me->refuse_session = machine->plugins[RIGHT] ? DOOMED : RIGHT;
    lw_status status = lw_load_all(machine->vm, COUNT(all), all, &options, NULL);
    me->refuse_session = PLUGIN_COUNT;

    CHECK(status == LW_NO_SESSION || !in_time(status));
    /* A deadline can leave a session for another thread to destroy. */
    CHECK(count_sessions() <= sessions || round_has_deadlines);
    CHECK(!lw_find(machine->vm, "LEFT.session") == !machine->plugins[LEFT]);
    CHECK(!lw_find(machine->vm, "PASSING.legacy"));
    me->tally[ROLLBACKS]++;
}

static void finalise(void *value)
{
    (void)value;
    write_under_lane();
    me->tally[FINALISED]++;
}

static void run_chore(lw_chore *chore)
{
    write_under_lane();
    me->tally[CHORES]++;
    free(chore);
}

static void wrap_parcel(struct machine *machine)
{
    static const lw_payload_hooks hooks = {"parcel", NULL, finalise};
    machine->parcel = lw_value_create(machine->vm);
    CHECK(lw_set_payload(machine->parcel, "bytes", 5, &hooks) == LW_OK);
    machine->parcel_is_out = true;
    me->tally[PARCELS]++;
}

void trade_parcel(struct machine *machine)
{
    static _Atomic(struct machine *) counter;
    if (machine)
        wrap_parcel(machine);
    struct machine *sender = atomic_exchange(&counter, machine);
    if (!sender)
        return;
    lw_chore *chore = malloc(sizeof *chore);
    CHECK(chore);
    chore->run = run_chore;
    lw_value_release(sender->parcel);
    lw_vm_post(sender->vm, chore);
    sender->parcel_is_out = false;
}
