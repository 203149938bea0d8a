/* The command around the checker. What the checker can find has tests of its own. */
#include "tests/command/run.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define check(status, ...) laneway(status, "check", __VA_ARGS__)

static const char *from_xml(const char *file, const char *expression)
{
    static char text[4096];
    xmlDoc *document = xmlReadFile(file, NULL, XML_PARSE_NONET);
    assert_non_null(document);
    xmlXPathContext *context = xmlXPathNewContext(document);
    xmlXPathObject *found = xmlXPathEval(BAD_CAST expression, context);
    xmlChar *value = xmlXPathCastToString(found);
    snprintf(text, sizeof text, "%s", value);
    xmlFree(value);
    xmlXPathFreeObject(found);
    xmlXPathFreeContext(context);
    xmlFreeDoc(document);
    return text;
}

TEST(json_has_the_verdicts_and_the_evidence)
{
    check(1, MONEY, "--json", "--seed=9");
    assert_int_equal(number_at("seed"), 9);
    assert_text_at("plugins.0.path", MONEY);
    assert_text_at("plugins.0.procedures.0.name", "money.format");
    assert_text_at("plugins.0.procedures.0.declared", "reentrant");
    assert_text_at("plugins.0.procedures.0.policy", "reentrant");
    assert_text_at("plugins.0.procedures.0.verdict", "unsafe");
    assert_text_at("plugins.0.procedures.0.findings.0.kind", "race");
    assert_text_at("plugins.0.procedures.0.findings.0.object", "amount");
    assert_contains(text_at("plugins.0.procedures.0.findings.0.locations.0"), "money.c:");
    assert_text_at("plugins.0.procedures.1.verdict", "clean");
    assert_int_equal(json_array_size(at("plugins.0.procedures.1.findings")), 0);
}

TEST(the_report_draws_the_witness_in_two_columns)
{
    const char *report = check(1, MONEY).out;
    assert_contains(report, "money.format      reentrant  unsafe");
    assert_contains(report, "\nmoney.format: race:amount\n");
    assert_contains(report, " | VM 2\n");
    assert_contains(report, "\n    expected  \"");
    assert_contains(report, "seed 1: 1 clean, 1 unsafe.");
    assert_contains(report, "1 of 2 claims refuted.\n");
    assert_null(strchr(report, '\x1b'));
}

TEST(a_terminal_gets_progress_and_colour_unless_told_not_to)
{
    unsetenv("NO_COLOR");
    const char *shown = run_to(TO_TERMINAL, 1, COMMAND, "check", MONEY).out;
    assert_contains(shown, "checking ");
    assert_contains(shown, "\033[1;31munsafe\033[0m");
    setenv("NO_COLOR", "1", 1);
    assert_null(strstr(run_to(TO_TERMINAL, 1, COMMAND, "check", MONEY).out, "\033[0m"));
}

TEST(the_replay_command_can_be_pasted_whatever_the_path)
{
    const char *paths[] = {"-it's $(touch mark) `touch mark`", "a\n\x1b\xff'; touch mark #"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        assert_int_equal(symlink(MONEY, paths[i]), 0);
        check(1, "--json", "--", paths[i]);
        char *command = strdup(text_at("plugins.0.procedures.0.findings.0.witness.command"));
        char *actual = strdup(text_at("plugins.0.procedures.0.findings.0.witness.actual"));
        assert_contains(run_to(TO_FILES, 1, "/bin/bash", "-c", command).out, actual);
        assert_int_equal(unlink("mark"), -1);
        free(command);
        free(actual);
    }
}

TEST(a_witness_replays_in_process)
{
    check(1, MONEY, "--json");
    char *replay = strdup(text_at("plugins.0.procedures.0.findings.0.witness.replay"));
    char *actual = strdup(text_at("plugins.0.procedures.0.findings.0.witness.actual"));
    assert_contains(check(1, MONEY, "--replay", replay, "--in-process").out, actual);
    free(replay);
    free(actual);
}

TEST(the_exit_status_follows_the_claims)
{
    assert_contains(check(0, MONEY, "--only=*.round_down").out, "1 claim held.");
    assert_contains(check(3, FORGER, "--only=*.refuse").out, "1 of 1 could not be tested");
    check(0, FORGER, "--only=*.refuse", "--call", "forger.refuse 686");
    assert_contains(check(2, "absent").err, "absent");
}

TEST(a_plugin_that_claims_nothing_gets_a_declaration_to_paste)
{
    const char *report = check(0, MODEST).out;
    assert_contains(report, "modest.next  none   unsafe");
    assert_contains(report, "paste this:\n\n    ");
    assert_contains(report, "RXPA_PLUGIN_PROCE");
    assert_contains(report, "Nothing is claimed");
    check(0, MODEST, "--json");
    assert_contains(text_at("plugins.0.proposal"), "\"modest.half\"");
    assert_null(strstr(text_at("plugins.0.proposal"), "modest.next"));
    check(1, MODEST, "--policy=modest=reentrant");
}

TEST(an_accepted_finding_is_shown_but_passes)
{
    assert_contains(check(0, MONEY, "--accept=race:amount").out, "race:amount (accepted)");
    check(1, MONEY, "--accept=race:other");
    check(0, MONEY, "--accept=race:amount", "--sarif");
    assert_text_at("runs.0.results.0.suppressions.0.kind", "external");
}

TEST(shards_share_out_the_procedures)
{
    check(1, MONEY, "--json", "--shard=1/2");
    assert_int_equal(json_array_size(at("plugins.0.procedures")), 1);
    check(0, MONEY, "--json", "--shard=2/2");
    assert_text_at("plugins.0.procedures.0.name", "money.round_down");
    assert_contains(check(0, MONEY, "--shard=3/3").out, "0 procedures in shard 3/3");
}

TEST(the_number_of_jobs_does_not_change_the_report)
{
    char *alone = strdup(check(1, MONEY, FORGER, "-j1").out);
    assert_string_equal(check(1, MONEY, FORGER, "-j", "4").out, alone);
    free(alone);
}

TEST(sarif_has_the_rule_the_line_and_both_threads)
{
    check(1, MONEY, "--sarif");
    assert_text_at("version", "2.1.0");
    assert_text_at("runs.0.tool.driver.rules.0.id", "race");
    assert_text_at("runs.0.results.0.ruleId", "race");
    assert_text_at("runs.0.results.0.level", "error");
    assert_contains(text_at("runs.0.results.0.locations.0.physicalLocation.artifactLocation.uri"),
                    "examples/money/money.c");
    assert_in_range(number_at("runs.0.results.0.locations.0.physicalLocation.region.startLine"), 18,
                    19);
    assert_text_at("runs.0.results.0.codeFlows.0.threadFlows.1.id", "VM 2");
}

TEST(junit_has_a_case_for_each_procedure)
{
    assert_contains(check(1, MONEY, FORGER, "--junit=report.xml").out, "claims refuted");
    assert_string_equal(from_xml("report.xml", "concat(/*/@tests, /*/@failures, /*/@errors)"),
                        "421");
    assert_string_equal(from_xml("report.xml", "//testcase[failure]/@name"), "money.format");
    assert_string_equal(from_xml("report.xml", "//testcase[error]/@name"), "forger.refuse");
    assert_contains(from_xml("report.xml", "//failure"), "--replay");
    assert_contains(check(2, MONEY, "--junit=absent/report.xml").err, "cannot write to absent/");
}

TEST(a_plugins_text_stays_text_in_every_form)
{
    const char *report = check(1, FORGER).out;
    assert_contains(report, "forger.<&\"\\x1b[31m\\xff{0}");
    assert_null(strpbrk(report, "\x1b\xff\x07\x01"));
    check(1, FORGER, "--json");
    assert_text_at("plugins.0.procedures.0.name", "forger.<&\"\x1b[31m\xEF\xBF\xBD{0}");
    check(1, FORGER, "--sarif");
    assert_contains(text_at("runs.0.results.0.message.text"), "\\x1b[31m\\xff{{0}}");
    check(1, FORGER, "--junit");
    assert_string_equal(from_xml("out", "//testcase/@name"), "forger.<&\"\\x1b[31m\\xff{0}");
    assert_contains(from_xml("out", "//failure"), "]]></failure>");
}

TEST(constructors_and_calls_run_in_the_sandbox)
{
    trespass_by("TRESPASS", "mkdir", "mark");
    trespass_by("TRESPASS_IN_CALL", "mkdir", "mark");
    check(0, TRESPASSER);
    assert_int_equal(rmdir("mark"), -1);
    check(0, TRESPASSER, "--no-sandbox");
    assert_int_equal(rmdir("mark"), 0);
}

TEST(an_interrupted_check_never_passes)
{
    /* A blocked signal stays pending through exec, so it arrives as soon as the command lets it. */
    const char *script = "kill -INT $$; exec \"$0\" check \"$1\" --json -j1";
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);
    run_to(TO_FILES, 3, "/bin/bash", "-c", script, COMMAND, MODEST);
    assert_true(json_is_true(at("interrupted")));
    assert_text_at("plugins.0.procedures.1.verdict", "inconclusive");
}

TEST(mistakes_in_options_and_calls_are_named)
{
    const char *shards[] = {"0/2", "3/2", "1", "1/", "1/2/3", "-1/2", " 1/2", "1/100001"};
    for (size_t i = 0; i < sizeof shards / sizeof *shards; i++)
        assert_contains(check(2, MONEY, "--shard", shards[i]).err, "--shard takes I/N");
    assert_contains(check(2, MONEY, "--seed=-1").err, "--seed takes");
    assert_contains(check(2, MONEY, "-j0").err, "from 1 to");
    assert_contains(check(2, MONEY, "--json", "--junit").err, "only one report");
    assert_contains(check(2, MONEY, "--sarif", "out.sarif").err, "use --sarif=out.sarif");
    assert_contains(check(2, MONEY, "--in-process").err, "needs --replay");
    assert_contains(check(2, MONEY, "--only=absent").err, "match");
    write_file("my.calls", "#\nmoney.format x\n", 17);
    assert_contains(check(2, MONEY, "--calls=my.calls").err,
                    "my.calls:2: money.format, argument 1");
}
