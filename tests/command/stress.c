#include "tests/command/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define stress(status, ...)                                                                        \
    laneway(status, "stress", SPECIMEN, "--seconds=0.2", "--json", __VA_ARGS__)

TEST(made_up_calls_find_a_race_and_follow_the_seed)
{
    stress(1, "--only", "*.SCRATCH", "--seed=5");
    assert_int_equal(number_at("seed"), 5);
    assert_true(json_is_true(at("sandbox")));
    assert_text_at("calls.0.finding", "wrong");
    assert_contains(text_at("calls.0.call"), "specimen.scratch ");
    assert_contains(stress(2, "--only", "absent").err, "--only matches no procedure");
}

TEST(made_up_calls_that_are_all_refused_test_nothing)
{
    stress(3, "--only", "*.refuse");
    stress(0, "--call", "specimen.refuse");
}

TEST(a_crash_on_made_up_arguments_is_not_a_race)
{
    const char *report = laneway(3, "stress", RIDDLES, "--seconds=0.1", "--vms=2").out;
    assert_contains(report,
                    "crashed (Aborted) with one VM, which is not a race:\n  other.brittle ''\n");
    assert_contains(report, "--seed 1, and run in the sandbox");
    assert_contains(report, "\nriddle.box_peek $h");
    assert_null(strstr(report, "WRONG"));
}

TEST(a_crash_costs_nothing_to_the_procedures_that_share_its_worker)
{
    laneway(3, "stress", CROWD, "--seconds=0.1", "--vms=2", "--json", "--only=crowd.p[012]");
    assert_int_equal(json_array_size(at("left_out")), 1);
    assert_contains(text_at("left_out.0.call"), "crowd.p1 ");
    assert_contains(text_at("calls.0.call"), "crowd.p0 ");
    assert_contains(text_at("calls.11.call"), "crowd.p2 ");
}

TEST(a_late_crash_with_one_vm_costs_only_its_procedure)
{
    stress(3, "--only", "*.eventually", "--only", "*.set");
    assert_text_at("left_out.0.kind", "crashed");
    assert_text_at("left_out.0.call", "specimen.eventually");
    assert_text_at("calls.0.finding", "same");
}

TEST(made_up_calls_run_in_the_sandbox_and_the_users_own_do_not)
{
    trespass_by("TRESPASS_IN_CALL", "mkdir", "mark");
    laneway(0, "stress", TRESPASSER, "--seconds=0.05");
    assert_int_equal(rmdir("mark"), -1);
    laneway(0, "stress", TRESPASSER, "--seconds=0.05", "--no-sandbox");
    assert_int_equal(rmdir("mark"), 0);
    laneway(0, "stress", TRESPASSER, "--seconds=0.05", "--call", "trespasser.obey");
    assert_int_equal(rmdir("mark"), 0);
}

TEST(made_up_calls_keep_a_relative_path_and_its_stem)
{
    assert_int_equal(symlink(SPECIMEN, "alias.rxplugin"), 0);
    laneway(0, "stress", "alias.rxplugin", "--seconds=0.1", "--only=*.scratch", "--churn",
            "--fail-loads", "--policy=alias=legacy");
}

TEST(bad_calls_and_plugins_are_usage_errors)
{
    assert_contains(stress(2, "--call", "specimen.set '1").err, "quote is not closed");
    assert_contains(stress(2, "--call", " ").err, "a call is empty");
    assert_contains(stress(2, "--call", "specimen.set x").err, "'x' is not an integer");
    assert_contains(stress(2, "--call", "specimen.countr").err, "did you mean specimen.counter?");
    stress(2, "absent", "--fail-loads", "--call", "specimen.counter");
    assert_text_at("error.status", "LW_UNREADABLE");
}

TEST(correct_counters_pass_uncompared)
{
    stress(0, "--call", "specimen.counter", "--call", "specimen.own_counter");
    assert_text_at("verdict", "passed");
    assert_true(json_is_false(at("calls.0.compared")));
    assert_text_at("calls.0.finding", "varies");
    assert_text_at("calls.1.finding", "varies");
    assert_int_equal(number_at("made"), number_at("calls.0.made") + number_at("calls.1.made"));
    assert_true(number_at("calls_per_second") > 0);
}

TEST(a_getter_passes_and_its_setters_are_still_compared)
{
    stress(0, "--call", "specimen.set 1", "--call", "specimen.set 2", "--call", "specimen.get");
    assert_text_at("calls.0.finding", "same");
    assert_text_at("calls.2.finding", "varies");
}

TEST(a_pointer_passes)
{
    stress(0, "--call", "specimen.address");
    assert_text_at("calls.0.finding", "varies");
}

TEST(a_result_that_changes_rarely_passes)
{
    stress(0, "--call", "specimen.every 1000");
    assert_contains(text_at("calls.0.reason"), "long serial run");
    assert_int_equal(number_at("calls.0.differences"), 0);
}

TEST(a_clock_passes)
{
    stress(0, "--seconds=1.1", "--vms=2", "--call", "specimen.second");
    assert_text_at("calls.0.finding", "varies");
}

TEST(a_clock_that_ticks_only_during_the_run_passes)
{
    stress(0, "--call", "specimen.epoch");
    assert_contains(text_at("calls.0.reason"), "long serial run");
}

TEST(a_default_that_only_new_vms_see_passes)
{
    stress(0, "--churn", "--call", "specimen.set 1", "--call", "specimen.get");
    assert_text_at("calls.1.finding", "varies");
}

TEST(races_fail_whatever_part_of_the_outcome_they_spoil)
{
    stress(1, "--call", "specimen.scratch 1", "--call", "specimen.scratch 2", "--call",
           "specimen.scribble []", "--call", "specimen.shy", "--call", "specimen.spoiled", "--call",
           "specimen.counter");
    assert_text_at("verdict", "failed");
    assert_text_at("calls.0.finding", "wrong");
    assert_text_at("calls.0.expected", "1");
    assert_text_at("calls.0.actual", "2");
    assert_true(number_at("calls.0.most_at_once") > 1);
    assert_contains(text_at("calls.2.expected"), "0, 555]");
    assert_contains(text_at("calls.2.actual"), "0, 666]");
    assert_text_at("calls.3.actual", "signal NOTREADY \"busy\"");
    assert_text_at("calls.4.finding", "wrong");
    assert_text_at("calls.5.finding", "varies");
}

TEST(the_table_shows_the_call_and_both_outcomes)
{
    const char *report = laneway(1, "stress", SPECIMEN, "--seconds=0.2", "--call",
                                 "specimen.scratch 1", "--call", "specimen.scratch 2")
                             .out;
    assert_contains(report, "WRONG\n");
    assert_contains(report, "\nspecimen.scratch 1: ");
    assert_contains(report, "  expected  1\n  actual    2\n");
    assert_contains(report, "Stress failed");
}

TEST(the_lane_cures_a_race_under_every_disturbance)
{
    stress(0, "--policy", "specimen=legacy", "--churn", "--move", "--nest", "--fail-loads",
           "--call", "specimen.scratch 1", "--call", "specimen.scratch 2");
    assert_text_at("calls.0.finding", "same");
    assert_int_equal(number_at("calls.0.most_at_once"), 1);
    assert_int_equal(number_at("lane.overlaps"), 0);
    assert_true(number_at("lane.entries") >= number_at("made"));
    assert_true(number_at("disturbances.churned") > 0);
    assert_true(number_at("disturbances.moved") > 0);
    assert_true(number_at("disturbances.nested") > 0);
    assert_true(number_at("disturbances.failed_loads") > 0);
}

TEST(each_call_starts_from_fresh_arguments)
{
    laneway(0, "stress", ECHO_PLUGIN, "--seconds=0.2", "--json", "--call", "echo.push [a] 'b c'");
    assert_text_at("calls.0.finding", "same");
    assert_text_at("calls.0.serial", "2, list = [\"a\", \"b c\"]");
    assert_int_equal(number_at("lane.entries"), number_at("made"));
}

TEST(a_pass_that_proves_little_says_so)
{
    stress(0, ECHO_PLUGIN, "--call", "specimen.scratch 1", "--call", "echo.refuse no");
    assert_contains(text_at("calls.0.caveat"), "other arguments");
    assert_contains(text_at("calls.1.caveat"), "signal");
}

TEST(ending_the_process_with_one_vm_is_inconclusive)
{
    const char *cases[][2] = {
        {"specimen.always abort", "crashed"},
        {"specimen.always exit", "exited"},
        {"specimen.always _exit", "exited"},
        {"specimen.eventually", "crashed"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stress(3, "--seconds=30", "--call", "specimen.counter", "--call", cases[i][0]);
        assert_text_at("ending.kind", cases[i][1]);
        assert_text_at("ending.cause", "serial");
        assert_true(json_is_false(at("calls.0.running_at_end")));
        assert_true(json_is_true(at("calls.1.running_at_end")));
    }
}

TEST(a_crash_that_needs_two_threads_fails)
{
    const char *report = laneway(1, "stress", SPECIMEN, "--call", "specimen.scratch 1", "--call",
                                 "specimen.in_company abort")
                             .out;
    assert_contains(report, "crashed (Aborted) with the VMs running.\n"
                            "  running: specimen.in_company abort\n"
                            "It did not happen with one call at a time.");
}

TEST(a_hang_that_needs_two_threads_fails)
{
    stress(1, "--call", "specimen.in_company hang");
    assert_text_at("ending.kind", "hung");
    assert_text_at("ending.cause", "concurrency");
    assert_true(json_is_true(at("calls.0.running_at_end")));
}

TEST(a_plugin_that_exits_while_loading_did_not_load)
{
    setenv("SPECIMEN_EXITS_ON_LOAD", "1", 1);
    stress(2, "--call", "specimen.counter");
    assert_contains(text_at("ending.message"), "exited with status 0 while loading");
}

TEST(threads_waiting_for_the_lane_make_no_call_after_the_deadline)
{
    stress(0, "--vms=100", "--seconds=0.5", "--policy=specimen=legacy", "--call",
           "specimen.nap 50");
    assert_in_range(number_at("made"), 1, 11);
}

TEST(an_interrupt_gives_the_report_so_far)
{
    stress(0, "--seconds=100000", "--call", "specimen.in_company interrupt");
    assert_true(json_is_true(at("interrupted")));
    assert_true(number_at("made") > 0);
}

TEST(progress_goes_only_to_a_terminal)
{
    assert_string_equal(stress(0, "--call", "specimen.counter").err, "");
    printed said = run_to(TO_TERMINAL, 0, COMMAND, "stress", SPECIMEN, "--seconds=0.6", "--vms=1",
                          "--call", "specimen.counter");
    assert_contains(said.out, " to check\033[K\r");
    assert_contains(said.out, "\r\033[K\rCALL ");
}
