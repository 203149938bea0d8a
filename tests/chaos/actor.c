/* What an actor does, and the threads that play it. */
#include "tests/chaos/chaos.h"

#include <semaphore.h>

_Thread_local struct actor *me;
bool round_has_deadlines;

static sem_t finished;
static lw_gate *shared_gate;

__attribute__((constructor)) static void prepare(void)
{
    CHECK(sem_init(&finished, 0, 0) == 0);
}

/* Knuth's MMIX generator, whose high bits are the good ones. */
uint64_t roll(uint64_t sides)
{
    me->random = me->random * 6364136223846793005U + 1442695040888963407U;
    return (me->random >> 32) * sides >> 32;
}

static bool is_on_lane(const struct level *level)
{
    return level->plugin == PLAIN || level->procedure <= DEMOTED;
}

static bool is_in_session(const struct level *level)
{
    return level->plugin != PLAIN && (level->procedure == DEMOTED || level->procedure == SESSION);
}

static bool holds_lane(void)
{
    for (size_t i = me->suspended; i < me->depth; i++)
        if (is_on_lane(&me->levels[i]))
            return true;
    return false;
}

/* PLUGIN_COUNT stands for any plugin. */
static bool is_calling(const struct machine *machine, enum plugin plugin)
{
    for (const struct level *level = me->levels; level < me->levels + me->depth; level++)
        if (level->machine == machine && (plugin == PLUGIN_COUNT || level->plugin == plugin))
            return true;
    return false;
}

static void *play(void *actor);

static void *take_over(void *argument)
{
    struct actor *actor = argument;
    CHECK(pthread_join(actor->thread, NULL) == 0);
    actor->depth = 0;
    actor->handler = NULL;
    return play(actor);
}

static void end_thread(void)
{
    pthread_t successor;
    me->tally[THREADS_ENDED]++;
    CHECK(pthread_create(&successor, NULL, take_over, me) == 0);
    pthread_exit(NULL);
}

static void yield_to_another_fibre(void)
{
    lw_suspension *calls;
    lw_status status = lw_suspend(0, &calls);
    CHECK(status == (holds_lane() ? LW_HOLDS_LANE : LW_OK));
    if (status != LW_OK)
        return;
    CHECK(me->cookie_count == 0 && lw_unwind_mark() == 0);
    size_t suspended = me->suspended;
    jmp_buf *handler = me->handler;
    me->suspended = me->depth;
    me->handler = NULL;
    act();
    me->suspended = suspended;
    me->handler = handler;
    CHECK(lw_resume(calls) == LW_OK);
    me->tally[SUSPENSIONS]++;
}

/* What a procedure does besides its own work. */
static void digress(struct level *level, void (*call_back)(void *receiver))
{
    uint64_t choice = roll(1024);
    if (choice < 320)
        act();
    else if (choice < 640)
        call_back(level->machine->receiver);
    else if (choice < 768)
        yield_to_another_fibre();
    else if (choice < 832)
        level->signalled = true;
    else if (choice < 1020 && me->handler)
        longjmp(*me->handler, 1);
    else if (choice >= 1020 && !me->suspended)
        end_thread();
}

static _Thread_local bool may_digress;

bool chaos_run(enum plugin plugin, enum procedure procedure, void (*call_back)(void *receiver))
{
    struct level *level = &me->levels[me->depth - 1];
    CHECK(level->plugin == plugin && level->procedure == procedure && !level->ran);
    level->ran = true;
    me->tally[CALLS]++;
    if (is_on_lane(level))
        write_under_lane();
    if (may_digress)
        digress(level, call_back);
    if (is_on_lane(level))
        check_lane_was_kept();
    if (is_in_session(level))
        write_to_session(level->machine, plugin);
    return !level->signalled;
}

static lw_status call(struct level wanted, bool with_digression)
{
    struct machine *machine = wanted.machine;
    lw_proc *proc = lw_plugin_proc(machine->plugins[wanted.plugin], wanted.procedure);
    int64_t number = (int64_t)me->tally[CALLS];
    lw_set_int(machine->argument, number);
    struct level *level = &me->levels[me->depth++];
    *level = wanted;
    may_digress = with_digression;
    lw_status status = lw_call(proc, 1, &machine->argument, machine->result);
    me->depth--;

    if (level->signalled)
        CHECK(status == LW_SIGNAL && lw_vm_signal(machine->vm) == LW_SIGNAL_ERROR);
    else
        CHECK(level->ran == (status == LW_OK));
    CHECK(status != LW_OK || lw_get_int(machine->result) == number + 1);
    CHECK(status != LW_TIMED_OUT || (is_on_lane(level) && !holds_lane()));
    me->tally[SIGNALS] += level->signalled;
    return level->signalled ? LW_OK : status;
}

static bool choose_call(struct machine *machine, struct level *level)
{
    *level = (struct level){.machine = machine};
    level->plugin = (enum plugin)roll(LASTING_PLUGINS);
    level->procedure = (enum procedure)roll(PROCEDURE_COUNT);
    return machine->plugins[level->plugin] || load_plugin(machine, level->plugin);
}

static void call_once(struct machine *machine)
{
    struct level level;
    if (choose_call(machine, &level))
        in_time(call(level, true));
}

/* Long bursts earn reservations, and have the threads take turns. */
static void call_in_a_burst(struct machine *machine)
{
    struct level level;
    if (!choose_call(machine, &level))
        return;
    for (uint64_t left = UINT64_C(1) << roll(11); left > 0 && in_time(call(level, false));)
        left--;
    me->tally[lw_lane_current_mode() == LW_LANE_DIRECT ? SEEN_DIRECT : SEEN_LOCKED]++;
}

static void be_refused_entry(struct machine *machine)
{
    struct level level;
    if (!choose_call(machine, &level) || !is_in_session(&level))
        return;
    me->refuse_entry = true;
    lw_status status = call(level, false);
    me->refuse_entry = false;
    CHECK(status == LW_SIGNAL || status == LW_SESSION_REFUSED || !in_time(status));
    me->tally[REFUSED_ENTRIES]++;
}

static void catch_a_jump(struct machine *machine)
{
    jmp_buf handler;
    jmp_buf *outer = me->handler;
    size_t depth = me->depth;
    size_t cookies = me->cookie_count;
    lw_mark mark = lw_unwind_mark();
    me->handler = &handler;
    if (setjmp(handler) == 0) {
        call_once(machine);
    } else {
        lw_unwind_to(mark);
        me->depth = depth;
        me->tally[JUMPS]++;
    }
    me->handler = outer;
    CHECK(lw_unwind_mark() == mark && me->cookie_count == cookies);
}

static void hold_the_lane(struct machine *machine)
{
    bool by_gate = roll(2);
    if (!in_time(by_gate ? lw_gate_enter(shared_gate) : lw_lane_hold()))
        return;
    me->levels[me->depth++] = (struct level){.plugin = PLAIN};
    write_under_lane();
    act();
    if (me->depth < DEEPEST)
        call_once(machine);
    check_lane_was_kept();
    me->depth--;
    CHECK((by_gate ? lw_gate_leave(shared_gate) : lw_lane_release()) == LW_OK);
    me->tally[HOLDS]++;
}

static void load(struct machine *machine)
{
    load_plugin(machine, (enum plugin)roll(LASTING_PLUGINS));
}

static void unload(struct machine *machine)
{
    enum plugin plugin = (enum plugin)roll(LASTING_PLUGINS);
    if (!machine->plugins[plugin])
        return;
    bool busy = is_calling(machine, plugin);
    CHECK(lw_unload(machine->plugins[plugin]) == (busy ? LW_BUSY : LW_OK));
    if (!busy) {
        machine->plugins[plugin] = NULL;
        me->tally[UNLOADS]++;
    }
}

static void replace_the_vm(struct machine *machine)
{
    if (is_calling(machine, PLUGIN_COUNT) || machine->parcel_is_out)
        return;
    close_machine(machine);
    open_machine(machine);
}

static void give_a_value_away(struct machine *machine)
{
    if (!machine->parcel_is_out)
        trade_parcel(machine);
}

static void collect(struct machine *machine)
{
    lw_vm_collect(machine->vm);
}

/* Both are mostly off, because the fastest paths run only then. */
static void change_settings(struct machine *machine)
{
    (void)machine;
    lw_set_deadline(!round_has_deadlines || roll(2) ? 0 : UINT64_C(1000) << roll(12));
    lw_stats_enable(roll(8) == 0);
}

static const struct {
    uint64_t weight; /* out of 256 */
    void (*run)(struct machine *machine);
} actions[] = {
    {128, call_once},      {24, call_in_a_burst},
    {32, catch_a_jump},    {24, hold_the_lane},
    {8, be_refused_entry}, {8, load},
    {8, unload},           {2, fail_to_load},
    {4, replace_the_vm},   {8, give_a_value_away},
    {9, collect},          {1, change_settings},
};

/* Half of the nested actions are on the VM that is already in a call. */
static struct machine *choose_machine(void)
{
    struct machine *caller = me->depth ? me->levels[me->depth - 1].machine : NULL;
    return caller && roll(2) ? caller : &me->machines[roll(me->machine_count)];
}

void act(void)
{
    if (me->depth == DEEPEST)
        return;
    me->tally[NESTED] += me->depth > 0;
    size_t index = 0;
    for (uint64_t choice = roll(256); choice >= actions[index].weight; index++)
        choice -= actions[index].weight;
    actions[index].run(choose_machine());
}

static void *play(void *actor)
{
    me = actor;
    me->thread = pthread_self();
    for (;; act()) {
        CHECK(me->depth == 0 && me->cookie_count == 0 && lw_unwind_mark() == 0);
        if (me->tally[CALLS] >= me->quota)
            break;
    }
    CHECK(sem_post(&finished) == 0);
    return NULL;
}

void start_actor(struct actor *actor)
{
    pthread_t thread;
    CHECK(shared_gate || lw_gate_create(NULL, &shared_gate) == LW_OK);
    CHECK(pthread_create(&thread, NULL, play, actor) == 0);
}

void finish_actors(struct actor *actors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CHECK(sem_wait(&finished) == 0);
    for (size_t i = 0; i < count; i++)
        CHECK(pthread_join(actors[i].thread, NULL) == 0);
}
