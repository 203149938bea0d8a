#include "stress/check/check.h"
#include "tests/runner.h"

#include <string.h>
#include <unistd.h>

static char *subjects[] = {SUBJECTS};
static char *unmarked[] = {UNMARKED};
static check_plan plan = {.paths = {subjects, 1}, .seed = 1};
static check_report report;
static problem why;

static const check_procedure *check(char *glob)
{
    plan.only = (words){&glob, 1};
    check_release(&report);
    if (!check_run(&plan, &report, &why))
        fail_msg("%s", why.text);
    plan.only = (words){0};
    return report.plugins->procedures;
}

TEST(a_race_has_its_variable_its_lines_and_a_witness_that_replays)
{
    const check_finding *race = check("*.scratch")->findings;
    assert_int_equal(report.status, 1);
    assert_string_equal(race->name, "race:text");
    assert_contains(race->locations[0].text, "subjects.c:1");
    assert_contains(race->locations[1].text, "subjects.c:1");
    assert_string_not_equal(race->witness->actual, race->witness->expected);

    check_report again;
    assert_true(check_replay(&plan, race->witness->replay, &again, &why));
    assert_int_equal(again.status, 1);
    assert_string_equal(again.plugins->procedures->findings->witness->actual,
                        race->witness->actual);
    check_release(&again);
}

TEST(a_doubt_does_not_ask_for_debugging_information_that_is_there)
{
    const check_procedure *result = check("*.remembers");
    assert_int_equal(result->verdict, VERDICT_INCONCLUSIVE);
    assert_contains(result->advice, "_Atomic");
    assert_null(strstr(result->advice, "with -g"));
}

TEST(a_word_that_is_no_witness_is_refused)
{
    assert_false(check_replay(&plan, "0.9.0-0.1-subjects.exits", &report, &why));
    assert_contains(why.text, "not a witness");
}

TEST(an_accepted_object_does_not_return_under_another_name)
{
    plan.accepted = (words){(char *[]){"race:text"}, 1};
    assert_int_equal(check("*.scratch")->verdict, VERDICT_CLEAN);
}

TEST(a_mutex_a_long_publication_and_a_joined_thread_are_clean)
{
    assert_int_equal(check("*.guarded")->verdict, VERDICT_CLEAN);
    assert_int_equal(check("*.published")->verdict, VERDICT_CLEAN);
    assert_int_equal(check("*.threaded")->verdict, VERDICT_CLEAN);
}

TEST(a_long_set_up_call_is_followed_as_far_as_any_other)
{
    assert_true(script_add(&plan.calls, "setup subjects.toils 3316", NULL, &why));
    assert_true(script_add(&plan.calls, "subjects.finalises", NULL, &why));
    assert_int_equal(check("*.finalises")->verdict, VERDICT_CLEAN);
}

TEST(a_conversion_descriptor_races_only_if_it_is_shared)
{
    const check_procedure *both = check("*.converts*");
    assert_string_equal(both[0].findings->name, "race:iconv");
    assert_int_equal(both[1].verdict, VERDICT_CLEAN);
}

TEST(a_page_that_faults_often_behaves_as_any_other)
{
    assert_int_equal(check("*.labours")->verdict, VERDICT_CLEAN);
}

TEST(a_call_may_name_its_procedure_in_any_case)
{
    assert_true(script_add(&plan.calls, "SUBJECTS.Own_Buffer 1", NULL, &why));
    assert_true(script_add(&plan.calls, "setup Subjects.PREPARE", NULL, &why));
    assert_int_equal(check("*.own_buffer")->verdict, VERDICT_CLEAN);
}

TEST(finalisers_do_not_race_with_each_other)
{
    assert_int_equal(check("*.finalises")->verdict, VERDICT_CLEAN);
}

TEST(a_race_that_a_sibling_must_set_up_is_found)
{
    const check_procedure *result = check("*.prepared");
    assert_int_equal(result->verdict, VERDICT_UNSAFE);
    assert_string_equal(result->findings->name, "race:space");
}

TEST(a_thread_local_buffer_is_safe_from_threads_but_not_from_signals)
{
    assert_int_equal(check("*.own_buffer")->verdict, VERDICT_CLEAN);
    plan.signals = true;
    assert_int_equal(check("*.own_buffer")->findings->kind, KIND_SIGNAL);
}

TEST(a_fixed_name_in_a_public_folder_is_found_but_not_touched)
{
    const check_finding *found = check("*.spooled")->findings;
    assert_string_equal(found->name, "process-state:/tmp/laneway-test-spool");
    assert_int_equal(access(found->object, F_OK), -1);
}

TEST(a_call_that_holds_a_mutex_does_not_survive_a_signal)
{
    plan.signals = true;
    const check_finding *found = check("*.guarded")->findings;
    assert_int_equal(found->kind, KIND_SIGNAL);
    assert_string_equal(found->witness->actual, "waits for ever");
}

TEST(a_mishap_costs_one_procedure_and_jobs_change_nothing)
{
    static const check_verdict verdicts[] = {VERDICT_UNSAFE,  VERDICT_CLEAN,  VERDICT_CLEAN,
                                             VERDICT_CLEAN,   VERDICT_UNSAFE, VERDICT_UNSAFE,
                                             VERDICT_CRASHED, VERDICT_HUNG,   VERDICT_INCONCLUSIVE};
    plan.jobs = 3;
    const check_procedure *all = check("*");
    for (size_t i = 0; i < sizeof verdicts / sizeof *verdicts; i++)
        assert_int_equal(all[i].verdict, verdicts[i]);
    assert_contains(all[6].findings->summary, "exits with status 7");
    assert_contains(all[8].advice, "--call");
}

TEST(without_the_recorder_an_import_is_a_doubt)
{
    plan.without_recorder = true;
    const check_procedure *result = check("*.guarded");
    assert_int_equal(report.engine, ENGINE_THREADS);
    assert_int_equal(result->verdict, VERDICT_INCONCLUSIVE);
    assert_string_equal(result->findings->name, "import:strtok");
}

TEST(nothing_is_proposed_that_an_untested_sibling_could_race_with)
{
    plan.paths.items = unmarked;
    const check_procedure *all = check("*");
    assert_int_equal(report.status, 0);
    assert_int_equal(all[1].verdict, VERDICT_UNSAFE);
    assert_int_equal(all[2].verdict, VERDICT_CLEAN);
    assert_int_equal(all[3].verdict, VERDICT_INCONCLUSIVE);
    assert_contains(report.plugins->proposal, "\"unmarked.negate\"");
    assert_null(strstr(report.plugins->proposal, "scale"));
}

TEST(shards_divide_the_procedures)
{
    plan = (check_plan){.paths = {unmarked, 1}, .shard = 1, .shards = 2};
    const check_procedure *some = check("*");
    assert_int_equal(report.plugins->procedure_count, 2);
    assert_string_equal(some[0].name, "unmarked.count");
    assert_string_equal(some[1].name, "unmarked.tune");
}

static size_t pieces_of_work;

static bool count_work(size_t done, size_t total, const char *procedure)
{
    (void)procedure;
    pieces_of_work = done;
    return done <= total;
}

TEST(other_procedures_are_run_only_for_one_that_shares_state)
{
    plan = (check_plan){.paths = {unmarked, 1}, .watch = count_work};
    assert_true(check("*.negate")->proposed);
    assert_int_equal(pieces_of_work, 2);
    assert_false(check("*.scale")->proposed);
    assert_int_equal(pieces_of_work, 2 + 3);
}

static const check_procedure *check_tuned_under(const char *policy)
{
    plan.paths.items = unmarked;
    plan.options.policy = policy;
    if (!plan.calls.count)
        assert_true(script_add(&plan.calls, "unmarked.tune 10355", NULL, &why));
    return check("*.[st]*");
}

TEST(procedures_race_only_across_lanes)
{
    check_tuned_under("unmarked=lane:a");
    assert_int_equal(report.status, 0);
    assert_null(report.overrides);

    const check_procedure *pair = check_tuned_under("unmarked=lane:a,unmarked.tune=lane:b");
    assert_int_equal(report.status, 1);
    assert_string_equal(pair[0].findings->name, "race:factor");
    assert_string_equal(pair[0].findings->partner, "unmarked.tune");
}

TEST(the_one_that_left_the_process_wide_lane_answers_for_a_race)
{
    const check_procedure *pair = check_tuned_under("unmarked=legacy,unmarked.scale=lane:a");
    assert_string_equal(pair[0].findings->name, "race:factor");
    assert_int_equal(pair[1].verdict, VERDICT_CLEAN);
    assert_int_equal(check_tuned_under("unmarked.scale=legacy")->verdict, VERDICT_CLEAN);
}
