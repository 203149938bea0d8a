#include "tests/fixture/fixture.h"

#include <unistd.h>

static lw_stats stats_of(const char *name)
{
    lw_stats records[16];
    size_t count = lw_stats_read(records, COUNT(records));
    assert_in_range(count, 1, COUNT(records));
    assert_true(records[0].is_lane);
    for (size_t i = 0; i < count; i++)
        if (strcmp(records[i].name, name) == 0)
            return records[i];
    return (lw_stats){0};
}

HOST_FUNCTION(do_nothing)
{
    return LW_OK;
}

HOST_FUNCTION(call_inner_twice)
{
    usleep(2000);
    call_for_int(vm, "host.inner");
    call_for_int(vm, "host.inner");
    return LW_OK;
}

TEST(calls_are_counted_by_name_across_vms_and_only_while_counting_is_on)
{
    for (int round = 0; round < 4; round++) {
        lw_stats_enable(round == 1 || round == 2);
        lw_vm *vm = new_vm();
        define(vm, "host.outer", LW_LEGACY, call_inner_twice, NULL);
        define(vm, "host.inner", LW_LEGACY, do_nothing, NULL);
        define(vm, "host.free", LW_REENTRANT, do_nothing, NULL);
        call_for_int(vm, "host.outer");
        call_for_int(vm, "host.free");
        lw_vm_destroy(vm);
    }
    assert_int_equal(stats_of("host.outer").calls, 2);
    assert_int_equal(stats_of("host.inner").calls, 4);
    assert_int_equal(stats_of("host.free").calls, 2);
    assert_int_equal(stats_of("the lane").calls, 2);
    assert_int_equal(stats_of("the lane").waits, 0);
    assert_true(stats_of("host.outer").held_ns >= 4000000);
    assert_int_equal(stats_of("the lane").held_ns, stats_of("host.outer").held_ns);
    assert_int_equal(lw_stats_read(NULL, 0), 4);

    lw_stats_reset();
    assert_int_equal(lw_stats_read(NULL, 0), 1);
    assert_int_equal(stats_of("the lane").calls, 0);
}

static void pass_through(void *gate)
{
    assert_ok(lw_gate_enter(gate));
    assert_ok(lw_gate_leave(gate));
}

TEST(a_wait_is_charged_to_the_waiter_and_blamed_on_the_holder)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(&(lw_gate_options){.name = "waiter"}, &gate));
    lw_stats_enable(true);
    struct task *occupant = occupy_lane();
    struct task *waiter = start_task(pass_through, gate);
    assert_task_waits(waiter);
    vacate_lane(occupant);
    finish_task(waiter);
    lw_gate_destroy(gate);

    lw_stats waited = stats_of("waiter");
    assert_int_equal(waited.waits, 1);
    assert_true(waited.waited_ns >= 1000000);
    assert_int_equal(waited.waits_caused, 0);
    assert_int_equal(stats_of("lane.stay").waits_caused, 1);
    assert_int_equal(stats_of("lane.stay").caused_ns, waited.waited_ns);
    assert_int_equal(stats_of("the lane").waited_ns, waited.waited_ns);
    assert_true(stats_of("the lane").mode_changes >= 2);
}

TEST(a_call_that_is_unwound_or_outlasts_the_counting_is_counted)
{
    lw_stats_enable(true);
    assert_ok(lw_lane_hold());
    lw_stats_enable(false);
    lw_unwind_to(0);
    assert_int_equal(stats_of("(a hold)").calls, 1);
    assert_int_equal(stats_of("the lane").calls, 1);
}

static void note_line(RXPA_UNUSED void *data, const char *line)
{
    note("[%s]", line);
}

TEST(printed_names_stay_text)
{
    lw_stats_enable(true);
    assert_ok(
        lw_call(define(main_vm(), "a.\033[2J\n%s", LW_LEGACY, do_nothing, NULL), 0, NULL, NULL));
    lw_stats_print(note_line, NULL);
    const char *lines = take_journal();
    assert_contains(lines, "CALLS");
    assert_contains(lines, "changes of mode)]");
    assert_contains(lines, "  a.\\x1B[2J\\x0A%s]");
}
