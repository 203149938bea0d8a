/* Named lanes. */
#include "tests/isolation/isolation.h"

#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

/* NULL is the process-wide lane. */
static lw_gate *gate_on(const char *lane)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(
        &(lw_gate_options){.policy = lane ? LW_NAMED_LANE : LW_LEGACY, .lane = lane}, &gate));
    return gate;
}

static void pass_through(void *lane)
{
    lw_gate *gate = gate_on(lane);
    assert_ok(lw_gate_enter(gate));
    note("passed");
    assert_ok(lw_gate_leave(gate));
    lw_gate_destroy(gate);
}

static void stay_on(void *lane)
{
    lw_gate *gate = gate_on(lane);
    assert_ok(lw_gate_enter(gate));
    stop_at_checkpoint();
    assert_ok(lw_gate_leave(gate));
    lw_gate_destroy(gate);
}

static struct task *occupy(const char *lane)
{
    struct task *occupant = start_task(stay_on, (void *)lane);
    await_checkpoint();
    return occupant;
}

static struct mock *runner(const char *name, enum mock_kind kind)
{
    struct mock *mock = new_mock(name, kind);
    mock_add(mock, "run", note_run, "", "");
    mock->quiet = true;
    return mock;
}

static void call_procedure(void *proc)
{
    assert_ok(lw_call(proc, 0, NULL, NULL));
}

TEST(plugins_wait_only_for_the_lane_that_they_name)
{
    const char *policy = "a=lane:db, b = Lane : DB, c=lane:other";
    const char *names[] = {"a", "b", "c", "d"};
    lw_vm *vms[COUNT(names)];
    for (size_t i = 0; i < COUNT(names); i++)
        vms[i] = vm_with(runner(names[i], MOCK_UNMARKED)->path, policy);
    assert_policy(vms[1], "b.run", "lane:db");
    assert_int_equal(lw_describe(find(vms[1], "b.run"))->policy, LW_NAMED_LANE);

    struct task *occupant = occupy("db");
    call_procedure(find(vms[2], "c.run"));
    call_procedure(find(vms[3], "d.run"));
    struct task *a = start_task(call_procedure, find(vms[0], "a.run"));
    struct task *b = start_task(call_procedure, find(vms[1], "b.run"));
    assert_task_waits(a);
    assert_task_waits(b);
    assert_journal("ran ran");
    vacate_lane(occupant);
    finish_task(a);
    finish_task(b);
    assert_journal("ran ran");
    for (size_t i = 0; i < COUNT(vms); i++)
        lw_vm_destroy(vms[i]);
}

TEST(a_plugin_on_a_named_lane_never_waits_for_the_process_wide_one)
{
    struct task *occupant = occupy_lane();
    lw_vm *vm = vm_with(OWN("own"), "own=lane:x");
    lw_value *token = result_of(vm, "own.token");
    assert_ok(lw_value_copy(lw_value_create(vm), token));
    lw_value_destroy(token);
    assert_int_equal(call_for_int(vm, "own.next"), 101);
    lw_vm_destroy(vm);
    vacate_lane(occupant);
}

static void destroy_value(void *value)
{
    lw_value_destroy(value);
}

static void load_on_x(void *path)
{
    lw_vm_destroy(vm_with(path, "a=lane:x"));
}

TEST(its_finalisers_and_initialiser_run_on_its_lane)
{
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=lane:x"));
    lw_value *token = result_of(main_vm(), "own.token");
    struct task *occupant = occupy("x");
    struct task *finaliser = start_task(destroy_value, token);
    struct task *loader = start_task(load_on_x, runner("a", MOCK_V1)->path);
    assert_task_waits(finaliser);
    assert_task_waits(loader);
    vacate_lane(occupant);
    finish_task(finaliser);
    finish_task(loader);
    assert_int_equal(call_for_int(main_vm(), "own.next"), 101);
}

TEST(a_finaliser_waits_until_the_thread_has_left_other_lanes)
{
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=lane:x"));
    assert_ok(load_with_policy(main_vm(), PLUGIN("racy"), NULL));
    lw_value *both = blank();
    assert_ok(lw_set_child_count(both, 4));
    for (size_t i = 0; i < 4; i++)
        assert_ok(lw_call(find(main_vm(), i % 2 ? "own.token" : "racy.token"), 0, NULL,
                          lw_child(both, i)));

    assert_ok(lw_lane_hold());
    lw_value_destroy(both);
    assert_int_equal(call_for_int(main_vm(), "racy.next"), 3);
    assert_int_equal(call_for_int(main_vm(), "own.next"), 1);
    assert_ok(lw_lane_release());
    assert_int_equal(call_for_int(main_vm(), "own.next"), 202);
}

TEST(a_session_procedure_still_enters_its_session)
{
    struct mock *mock = runner("a", MOCK_V2);
    assert_ok(load_with_policy(main_vm(), mock->path, "a.run=lane:x"));
    assert_policy(main_vm(), "a.run", "lane:x");
    mock->quiet = false;
    call_for_int(main_vm(), "a.run");
    assert_journal("a.enter(1) ran a.leave(0)");
}

struct nesting {
    const char *outer, *inner;
    pthread_barrier_t *all_inside;
    lw_status status;
    char error[256];
};

static void nest(void *argument)
{
    struct nesting *plan = argument;
    lw_gate *outer = gate_on(plan->outer);
    lw_gate *inner = gate_on(plan->inner);
    assert_ok(lw_gate_enter(outer));
    pthread_barrier_wait(plan->all_inside);
    plan->status = lw_gate_enter(inner);
    snprintf(plan->error, sizeof plan->error, "%s", lw_gate_error(plan->status));
    lw_unwind_to(0);
    lw_gate_destroy(outer);
    lw_gate_destroy(inner);
}

/* Each thread holds one of the lanes, and then wants the next. Gives the only one that failed. */
static struct nesting close_ring(const char *const *lanes, unsigned count)
{
    pthread_barrier_t all_inside;
    pthread_barrier_init(&all_inside, NULL, count);
    struct nesting plans[3];
    struct task *tasks[3];
    for (unsigned i = 0; i < count; i++) {
        plans[i] = (struct nesting){lanes[i], lanes[(i + 1) % count], .all_inside = &all_inside};
        tasks[i] = start_task(nest, &plans[i]);
    }
    struct nesting failed = {0};
    for (unsigned i = 0; i < count; i++) {
        finish_task(tasks[i]);
        assert_true(plans[i].status == LW_OK || failed.status == LW_OK);
        failed = plans[i].status == LW_OK ? failed : plans[i];
    }
    assert_status(failed.status, LW_LANE_CYCLE);
    return failed;
}

TEST(opposite_orders_fail_one_call_and_name_both_lanes)
{
    for (int round = 0; round < 20; round++) {
        struct nesting failed = close_ring((const char *[]){"red", "blue"}, 2);
        assert_contains(failed.error, "lane:red");
        assert_contains(failed.error, "lane:blue");
    }
}

TEST(a_cycle_may_be_longer_and_pass_through_the_process_wide_lane)
{
    struct nesting failed = close_ring((const char *[]){"red", NULL}, 2);
    assert_contains(failed.error, "lane:red");
    assert_contains(failed.error, "the lane");
    close_ring((const char *[]){"red", "green", "blue"}, 3);
}

PROCEDURE(call_the_other)
{
    static _Thread_local bool inside;
    if (inside)
        return;
    inside = true;
    void *const *context = GETNATIVEPAYLOAD(ARG0, NULL, NULL, NULL);
    pthread_barrier_wait(context[0]);
    if (CALL(context[1], NULL, ARG0) != LW_OK)
        note("%s", lw_vm_error(context[2]));
}

static void call_across(void *argument)
{
    void **context = argument;
    lw_value *value = lw_value_create(context[2]);
    assert_ok(lw_set_payload(value, context, 3 * sizeof *context, NULL));
    assert_ok(CALL(context[3], NULL, value));
    lw_vm_destroy(context[2]);
}

TEST(a_plugins_call_reports_the_cycle_in_its_vm)
{
    struct mock *mocks[] = {new_mock("a", MOCK_UNMARKED), new_mock("b", MOCK_UNMARKED)};
    const char *names[] = {"a.go", "b.go"};
    pthread_barrier_t both;
    pthread_barrier_init(&both, NULL, 2);
    void *contexts[2][4];
    for (size_t i = 0; i < 2; i++)
        mock_add(mocks[i], "go", call_the_other, "", "context=.binary");
    for (size_t i = 0; i < 2; i++) {
        lw_vm *vm = vm_with(mocks[0]->path, "a=lane:red");
        assert_ok(load_with_policy(vm, mocks[1]->path, "b=lane:blue"));
        memcpy(contexts[i], (void *[]){&both, find(vm, names[1 - i]), vm, find(vm, names[i])},
               sizeof contexts[i]);
    }
    take_journal();
    struct task *other = start_task(call_across, contexts[1]);
    call_across(contexts[0]);
    finish_task(other);
    const char *error = take_journal();
    assert_contains(error, "lane:red");
    assert_contains(error, "lane:blue");
}

enum { LANES = 4, ROAMERS = 8, ROUNDS = 4000 };
static lw_gate *gates[LANES];
static uint64_t totals[LANES];
static _Atomic uint64_t entries[LANES];

static void roam(void *seed)
{
    unsigned state = *(unsigned *)seed;
    for (int round = 0; round < ROUNDS; round++) {
        for (int depth = rand_r(&state) % 4; depth >= 0; depth--) {
            int lane = rand_r(&state) % LANES;
            lw_status status = lw_gate_enter(gates[lane]);
            if (status == LW_LANE_CYCLE && lw_unwind_mark() > 0)
                break;
            assert_ok(status);
            uint64_t total = totals[lane];
            if (rand_r(&state) % 64 == 0)
                sched_yield();
            totals[lane] = total + 1;
            atomic_fetch_add_explicit(&entries[lane], 1, memory_order_relaxed);
        }
        lw_unwind_to(0);
    }
}

TEST(nesting_in_any_order_excludes_and_ends)
{
    const char *names[LANES] = {NULL, "a", "b", "c"};
    for (size_t i = 0; i < LANES; i++)
        gates[i] = gate_on(names[i]);
    struct task *tasks[ROAMERS];
    unsigned seeds[ROAMERS];
    for (unsigned i = 0; i < ROAMERS; i++) {
        seeds[i] = i + 1;
        tasks[i] = start_task(roam, &seeds[i]);
    }
    for (size_t i = 0; i < ROAMERS; i++)
        finish_task(tasks[i]);
    for (size_t i = 0; i < LANES; i++) {
        assert_in_range(totals[i], ROUNDS, UINT64_MAX);
        assert_int_equal(totals[i], entries[i]);
    }
}

TEST(a_misspelt_policy_is_named)
{
    static const char *const policies[] = {
        "lane",
        "lane:",
        "lane:a b",
        "lane:a:b",
        "lanes:a",
        "privat",
        "private:x",
        "legacy:",
        "session",
        "lane:\xc3\xa9",
        "lane:a123456789b123456789c123456789d123456789e123456789f123456789g1234"};
    for (size_t i = 0; i < COUNT(policies); i++) {
        char text[128];
        snprintf(text, sizeof text, "own=%s", policies[i]);
        assert_status(load_with_policy(main_vm(), OWN("own"), text), LW_BAD_POLICY);
        assert_error_has(policies[i]);
    }
    assert_status(load_with_policy(main_vm(), OWN("own"), "*=lane:x"), LW_BAD_POLICY);
    assert_status(load_with_policy(main_vm(), OWN("own"), "*=private"), LW_BAD_POLICY);
}

TEST(pasted_blanks_do_not_hide_a_target)
{
    assert_ok(load_with_policy(main_vm(), OWN("own"), "\uFEFFx=legacy,\u00A0own=lane:x\u00A0\r\n"));
    assert_policy(main_vm(), "own.next", "lane:x");
}

TEST(a_later_load_cannot_leave_or_assume_the_lane)
{
    lw_vm_destroy(vm_with(OWN("own"), "own=lane:x"));
    static const char *const others[] = {NULL, "own=legacy", "own=lane:y", "own=reentrant"};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_status(load_with_policy(main_vm(), OWN("own"), others[i]), LW_POLICY_CONFLICT);
        assert_error_has("lane:x");
    }
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=lane:X"));
}

TEST(there_is_a_limit_on_names)
{
    for (int i = 0; i < LW_MAX_LANES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        pass_through(name);
        take_journal();
    }
    assert_status(load_with_policy(main_vm(), OWN("own"), "own=lane:another"), LW_LANE_LIMIT);
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=lane:254"));
}

TEST(each_lane_has_its_mode_and_its_statistics)
{
    lw_lane_mode mode = LW_LANE_LOCKED;
    assert_status(lw_named_lane_mode("db", &mode), LW_INVALID);
    lw_stats_enable(true);
    pass_through("db");
    pass_through("db");
    assert_ok(lw_named_lane_mode("DB", &mode));
    assert_int_equal(mode, lw_lane_current_mode());

    lw_stats records[3];
    assert_int_equal(lw_stats_read(records, 3), 3);
    assert_int_equal(records[0].calls, 0);
    assert_string_equal(records[1].name, "lane:db");
    assert_true(records[1].is_lane && !records[2].is_lane);
    assert_int_equal(records[1].calls, 2);
}

TEST(a_deadline_names_the_lane)
{
    lw_set_deadline(1000000);
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=lane:db"));
    struct task *occupant = occupy("db");
    assert_status(lw_call(find(main_vm(), "own.next"), 0, NULL, NULL), LW_TIMED_OUT);
    assert_error_has("(a gate) has held lane:db");
    vacate_lane(occupant);
}

static void exit_inside(void *gate)
{
    assert_ok(lw_gate_enter(gate));
}

TEST(a_thread_that_ends_on_a_lane_frees_it)
{
    lw_gate *gate = gate_on("db");
    finish_task(start_task(exit_inside, gate));
    pass_through("db");
    assert_journal("passed");
    lw_gate_destroy(gate);
}

TEST(a_fork_loses_only_the_lane_that_was_in_use)
{
    lw_gate *busy = gate_on("busy");
    lw_gate *idle = gate_on("idle");
    finish_task(start_task(pass_through, "idle"));
    struct task *occupant = occupy("busy");
    pid_t child = fork();
    if (child == 0)
        _exit(lw_gate_enter(busy) != LW_FORKED || lw_gate_enter(idle) != LW_OK ||
              lw_lane_hold() != LW_OK);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    vacate_lane(occupant);
    lw_gate_destroy(busy);
    lw_gate_destroy(idle);
}
