/* The load options in each subcommand: overrides, the advice on them, and declarations. The
 * corpus's tests follow the advice for each kind of fault. */
#include "tests/command/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define check(status, ...) laneway(status, "check", "--json", __VA_ARGS__)
#define stress(status, ...) laneway(status, "stress", "--seconds=0.1", "--json", __VA_ARGS__)

TEST(own_statics_need_only_private_copies)
{
    assert_contains(laneway(0, "check", MODEST).out, "\nLANEWAY_POLICY=modest=private\n");
    check(1, MONEY, MODEST);
    assert_text_at("plugins.0.override.policy", "private");
    assert_text_at("overrides", "money=private,modest=private");
    check(0, MONEY, MODEST, "--policy=money=private,modest=private");
    assert_text_at("plugins.1.procedures.1.policy", "private");
    assert_text_at("plugins.1.procedures.1.verdict", "clean");
    assert_true(json_is_null(at("plugins.0.override")) && json_is_null(at("policy_line")));
}

TEST(a_target_that_matches_nothing_is_reported)
{
    assert_contains(check(1, MONEY, "--policy=monee=private").err, "'monee', which matches no");
}

TEST(a_procedure_that_was_not_selected_counts_in_the_advice)
{
    check(0, DICE, "--only=dice.count");
    assert_text_at("overrides", "dice=legacy");
    assert_contains(text_at("plugins.0.override.reason"), "rand");
}

TEST(what_the_library_would_refuse_is_not_advised)
{
    check(0, PINNED);
    assert_text_at("overrides", "pinned=lane:pinned");
    assert_contains(text_at("plugins.0.override.reason"), "nodelete");
    check(0, PINNED, "--policy=pinned=lane:pinned");
    assert_text_at("plugins.0.procedures.1.verdict", "clean");
    check(2, PINNED, "--policy=pinned=private");
}

TEST(what_private_keeps_on_the_lane_is_checked_there)
{
    check(0, DICE, "--policy=dice=private");
    assert_text_at("plugins.0.procedures.1.policy", "legacy");
    assert_text_at("plugins.0.procedures.1.verdict", "clean");
}

TEST(a_named_lane_around_libcs_state_gets_a_note)
{
    check(0, DICE, "--policy=dice=lane:games");
    assert_text_at("plugins.0.procedures.1.policy", "lane:games");
    assert_contains(text_at("plugins.0.procedures.1.advice"), "(rand)");
}

TEST(the_line_keeps_the_overrides_that_are_enough)
{
    setenv("LANEWAY_POLICY", "dice=lane:games", 1);
    check(1, MONEY, DICE);
    assert_text_at("policy_line", "LANEWAY_POLICY=money=private,dice=lane:games");
    assert_contains(text_at("plugins.0.procedures.0.findings.0.witness.command"),
                    "LANEWAY_POLICY=dice=lane:games ");
}

TEST(the_line_can_be_pasted_whatever_the_file_is_called)
{
    const char *names[][2] = {{"it's $(touch mark).rxplugin", "private"},
                              {"money.format.rxplugin", "private"},
                              {"libmoney.so.1", "private"},
                              {"a,b=c.rxplugin", "legacy"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char script[256];
        assert_int_equal(symlink(MONEY, names[i][0]), 0);
        check(1, names[i][0]);
        snprintf(script, sizeof script, "%s \"$0\" check --json \"$1\"", text_at("policy_line"));
        run_to(TO_FILES, 0, "/bin/bash", "-c", script, COMMAND, names[i][0]);
        assert_text_at("plugins.0.procedures.0.policy", names[i][1]);
        assert_int_equal(unlink("mark"), -1);
    }
}

TEST(sarif_and_junit_have_the_line)
{
    laneway(1, "check", MONEY, "--sarif");
    assert_text_at("runs.0.properties.policy_line", "LANEWAY_POLICY=money=private");
    assert_text_at("runs.0.results.1.ruleId", "override");
    assert_contains(laneway(1, "check", MONEY, "--junit").out,
                    "name=\"policy_line\" value=\"LANEWAY_POLICY=money=private\"");
}

TEST(stress_counts_each_lane_by_itself)
{
    stress(0, SPECIMEN, "--call=specimen.nap 2", "--call=specimen.scratch 1", "--nest", "--stats",
           "--policy=specimen.nap=lane:Slow,specimen.scratch=lane:quick");
    assert_text_at("calls.0.policy", "lane:slow");
    assert_int_equal(json_array_size(at("lanes")), 3);
    assert_true(number_at("lanes.1.entries") > 0 && number_at("lanes.2.entries") > 0);
    assert_int_equal(number_at("lane.overlaps"), 0);
    assert_true(json_is_true(at("statistics.2.lane")) && json_is_false(at("statistics.3.lane")));
}

TEST(private_copies_stand_every_disturbance_in_the_sandbox)
{
    stress(0, MONEY, "--policy=money=private", "--churn", "--move", "--nest", "--fail-loads");
    assert_text_at("calls.0.policy", "private");
    assert_text_at("calls.0.finding", "same");
    assert_true(number_at("disturbances.churned") > 0);
}

#if WITH_FFI
TEST(declarations_come_from_texts_and_from_files_however_saved)
{
    static const char utf8[] = "\xEF\xBB\xBFtypedef double real;\r\nreal cos(real) // no end";
    static const char utf16[] = "\xFF\xFEi\0n\0t\0 \0a\0b\0s\0(\0i\0n\0t\0)\0;\0";
    write_file("real.h", utf8, sizeof utf8 - 1);
    write_file("wide", utf16, sizeof utf16 - 1);
    const char *forms[] = {"--declarations=real.h", "--declare=@real.h", "--declare=real.h"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        assert_string_equal(laneway(0, "call", "libm.so.6", forms[i], "--declare",
                                    "real fabs(real)", "fabs", "-2.5")
                                .out,
                            "2.5\n");
    assert_string_equal(laneway(0, "call", "libc.so.6", "--declare=wide", "abs", "-3").out, "3\n");
    assert_contains(laneway(2, "inspect", "libm.so.6", "--declare=absent.h").err,
                    "cannot read the declarations in absent.h");
}

TEST(declarations_may_outgrow_a_command_line)
{
    FILE *header = fopen("long.h", "we");
    fprintf(header, "/*%300000s*/ double fabs(double);", "");
    fclose(header);
    check(0, "libm.so.6", "--declarations=long.h");
    assert_text_at("plugins.0.proposal", "LANEWAY_POLICY=fabs=reentrant\n");
    stress(0, "libm.so.6", "--declarations=long.h", "--churn", "--fail-loads");
}
#endif
