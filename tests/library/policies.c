/* What each policy excludes, and the overrides. */
#include "tests/fixture/fixture.h"

PROCEDURE(expect_lane)
{
    assert_lane_held();
}

PROCEDURE(expect_no_lane)
{
    assert_lane_free();
}

/* Its procedures are NAME.legacy, NAME.reentrant and NAME.session, declared so. */
static struct mock *mixed_mock(const char *name)
{
    struct mock *mock = new_mock(name, MOCK_V2);
    mock_add(mock, "legacy", expect_lane, "", "");
    mock_add(mock, "reentrant", expect_no_lane, "", "");
    mock_add(mock, "session", expect_no_lane, "", "");
    return mock;
}

#define assert_policy(vm, name, expected)                                                          \
    assert_string_equal(lw_policy_name(lw_describe(find(vm, name))->policy), expected)

TEST(only_legacy_procedures_hold_the_lane)
{
    load(main_vm(), mixed_mock("a")->path);
    call_for_int(main_vm(), "a.legacy");
    call_for_int(main_vm(), "a.reentrant");
    call_for_int(main_vm(), "a.session");
}

static void call_procedure(void *proc)
{
    assert_ok(lw_call(proc, 0, NULL, NULL));
}

TEST(only_legacy_procedures_wait_for_the_lane)
{
    lw_proc *legacy = mock_procedure(MOCK_UNMARKED, note_run, "");
    struct task *occupant = occupy_lane();
    call_procedure(mock_procedure(MOCK_V1, note_run, ""));
    call_procedure(mock_procedure(MOCK_V2, note_run, ""));
    struct task *caller = start_task(call_procedure, legacy);
    assert_task_waits(caller);
    assert_journal("ran ran");
    vacate_lane(occupant);
    finish_task(caller);
    assert_journal("ran");
}

static void call_until_direct(void)
{
    for (int i = 0; i < 1000000 && lw_lane_current_mode() != LW_LANE_DIRECT; i++)
        call_for_int(main_vm(), "racy.next");
    assert_int_equal(lw_lane_current_mode(), LW_LANE_DIRECT);
}

TEST(the_lane_is_direct_for_one_thread_locked_for_two_and_then_direct_again)
{
    load(main_vm(), PLUGIN("racy"));
    call_until_direct();
    struct task *occupant = occupy_lane();
    assert_int_equal(lw_lane_current_mode(), LW_LANE_LOCKED);
    vacate_lane(occupant);
    call_until_direct();
}

TEST(a_stem_overrides_every_procedure_and_leaves_the_declarations)
{
    assert_ok(load_with_policy(main_vm(), mixed_mock("a")->path, "a=legacy"));
    assert_policy(main_vm(), "a.reentrant", "legacy");
    assert_policy(main_vm(), "a.session", "legacy");
    assert_int_equal(lw_describe(find(main_vm(), "a.session"))->declared, LW_DECLARED_SESSION);
}

TEST(a_name_overrides_one_procedure_and_wins_over_its_stem)
{
    assert_ok(load_with_policy(main_vm(), mixed_mock("a")->path, "a.legacy=reentrant,a=legacy"));
    assert_policy(main_vm(), "a.legacy", "reentrant");
    assert_policy(main_vm(), "a.reentrant", "legacy");
}

TEST(an_override_changes_what_a_call_holds)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "legacy", expect_no_lane, "", "");
    mock_add(mock, "reentrant", expect_lane, "", "");
    assert_ok(load_with_policy(main_vm(), mock->path, "a.legacy=reentrant,a.reentrant=legacy"));
    call_for_int(main_vm(), "a.legacy");
    call_for_int(main_vm(), "a.reentrant");
}

TEST(an_overridden_session_procedure_still_enters_its_session)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "demoted", expect_lane, "", "");
    mock_add(mock, "promoted", expect_no_lane, "", "");
    assert_ok(load_with_policy(main_vm(), mock->path, "a.demoted=legacy,a.promoted=reentrant"));
    take_journal();
    call_for_int(main_vm(), "a.demoted");
    call_for_int(main_vm(), "a.promoted");
    assert_journal("a.enter(1) a.leave(0) a.enter(1) a.leave(0)");
}

TEST(the_environment_wins_over_load_options)
{
    setenv("LANEWAY_POLICY", "a=legacy", 1);
    assert_ok(load_with_policy(main_vm(), mixed_mock("a")->path, "a.legacy=reentrant"));
    assert_policy(main_vm(), "a.legacy", "legacy");
    assert_contains(lw_describe(find(main_vm(), "a.reentrant"))->reason, "LANEWAY_POLICY");
}

TEST(a_mapped_image_refuses_another_exclusion)
{
    lw_vm *first = new_vm();
    load(first, PLUGIN("racy"));
    assert_status(load_with_policy(first, PLUGIN("racy"), "racy=reentrant"), LW_POLICY_CONFLICT);
    lw_vm_destroy(first);
    assert_status(load_with_policy(main_vm(), PLUGIN("racy"), "racy.next=reentrant"),
                  LW_POLICY_CONFLICT);
    assert_error_has("racy.next");
    assert_absent("racy.next");
    assert_ok(load_with_policy(main_vm(), PLUGIN("racy"), "racy=legacy"));
}

TEST(a_load_that_asks_for_nothing_takes_the_images_exclusion)
{
    lw_vm *first = new_vm();
    assert_ok(load_with_policy(first, PLUGIN("sums"), "sums=legacy"));
    load(main_vm(), PLUGIN("sums"));
    assert_policy(main_vm(), "sums.add", "legacy");
    lw_vm_destroy(first);
}

TEST(text_that_cannot_be_understood_fails_the_load_before_any_code_runs)
{
    static const char *const bad[] = {"a=reentrnat", "a=session",  "a=",        "=legacy",
                                      "legacy",      "a=legacy=x", "a=legacyx", "other=legcy"};
    const struct mock *mock = mixed_mock("a");
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_status(load_with_policy(main_vm(), mock->path, bad[i]), LW_BAD_POLICY);
    }
    assert_error_has("legcy");
    assert_journal("");
}

TEST(a_misspelling_in_the_environment_fails_the_load)
{
    setenv("LANEWAY_POLICY", "sums=lgacy", 1);
    assert_status(lw_load(main_vm(), PLUGIN("sums"), NULL, NULL), LW_BAD_POLICY);
    assert_error_has("LANEWAY_POLICY");
    assert_error_has("lgacy");
}

static void note_target(void *data, const char *target, bool from_environment)
{
    assert_int_equal(from_environment, strcmp(target, "smus") != 0);
    note("%s:%s", (char *)data, target);
}

TEST(targets_that_match_nothing_are_reported)
{
    setenv("LANEWAY_POLICY", "sum=legacy,sums.add=legacy,sums.ad=legacy,racy=legacy", 1);
    load(main_vm(), PLUGIN("sums"));
    load(main_vm(), PLUGIN("racy"));
    assert_policy(main_vm(), "sums.cube_root", "reentrant");
    assert_ok(lw_unmatched_targets(main_vm(), "smus=legacy", note_target, "unmatched"));
    assert_journal("unmatched:smus unmatched:sum unmatched:sums.ad");
}

/* Writes overrides for some of the mock's procedures, and applies them to `expected`. */
static const char *random_overrides(const struct mock *mock, lw_policy *expected, char *text)
{
    char *end = stpcpy(text, "unrelated=reentrant");
    for (size_t i = 0; i < mock->proc_count; i++) {
        if (random_below(2))
            continue;
        expected[i] = random_below(2) ? LW_LEGACY : LW_REENTRANT;
        end += sprintf(end, ",%s=%s", mock->procs[i].name, lw_policy_name(expected[i]));
    }
    return text;
}

TEST(random_overrides_apply_in_order_of_precedence)
{
    for (int round = 0; round < 60; round++) {
        char name[16], options[512], environment[512];
        snprintf(name, sizeof name, "m%d", round);
        struct mock *mock = new_mock(name, MOCK_V2);
        mock_add(mock, "legacy", note_run, "", "");
        mock_add(mock, "legacy2", note_run, "", "");
        mock_add(mock, "reentrant", note_run, "", "");
        lw_policy expected[] = {LW_LEGACY, LW_LEGACY, LW_REENTRANT};
        random_overrides(mock, expected, options);
        setenv("LANEWAY_POLICY", random_overrides(mock, expected, environment), 1);
        assert_ok(load_with_policy(main_vm(), mock->path, options));
        for (size_t i = 0; i < COUNT(expected); i++)
            assert_policy(main_vm(), mock->procs[i].name, lw_policy_name(expected[i]));
    }
}

TEST(damaged_text_is_refused_or_overrides_nothing_new)
{
    static const char damage[] = ",= .x\xff";
    load(main_vm(), PLUGIN("racy"));
    for (int round = 0; round < 2000; round++) {
        char text[] = "racy=legacy,other=reentrant,racy.next=legacy";
        text[random_below(sizeof text - 1)] = RANDOM_ITEM(damage);
        lw_vm *vm = new_vm();
        lw_status status = load_with_policy(vm, PLUGIN("racy"), text);
        assert_status(status, lw_find(vm, "racy.next") ? LW_OK : LW_BAD_POLICY);
        lw_vm_destroy(vm);
    }
}
