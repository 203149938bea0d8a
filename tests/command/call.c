#include "tests/command/run.h"

#include <string.h>

#define echo(status, ...) laneway(status, "call", ECHO_PLUGIN, __VA_ARGS__)

TEST(results_print_plainly)
{
    const char *cases[][3] = {
        {"echo.int", "-9223372036854775808", "-9223372036854775808\n"},
        {"echo.int", "0", "0\n"},
        {"echo.float", "-.1", "-0.1\n"},
        {"echo.float", "-inf", "-inf\n"},
        {"echo.string", "two \"words\"", "two \"words\"\n"},
        {"echo.string", "", "\n"},
        {"echo.boolean", "true", "1\n"},
        {"echo.binary", "00Ff", "00ff\n"},
        {"echo.grid", "[[1,2],[],[-3]]", "[[1, 2], [], [-3]]\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        printed said = echo(0, cases[i][0], cases[i][1]);
        assert_string_equal(said.out, cases[i][2]);
        assert_string_equal(said.err, "");
    }
}

TEST(json_results_have_json_types)
{
    echo(0, "echo.int", "9223372036854775807", "--json");
    assert_int_equal(number_at("result"), INT64_MAX);
    echo(0, "echo.float", "0.1", "--json");
    assert_true(json_real_value(at("result")) == 0.1);
    echo(0, "echo.float", "nan", "--json");
    assert_text_at("result", "nan");
    echo(0, "echo.boolean", "0", "--json");
    assert_true(json_is_false(at("result")));
    echo(0, "echo.grid", "[[1],[2,3]]", "--json");
    assert_int_equal(number_at("result.1.1"), 3);
    assert_true(json_is_null(at("signal")));
}

TEST(optional_and_variadic_arguments_work)
{
    assert_string_equal(echo(0, "echo.optional").out, "fallback\n");
    assert_string_equal(echo(0, "echo.optional", "given").out, "given\n");
    assert_string_equal(echo(0, "echo.sum", "1").out, "1\n");
    assert_string_equal(echo(0, "echo.sum", "1", "-2", "40").out, "39\n");
}

TEST(only_exposed_arguments_that_changed_are_shown)
{
    assert_string_equal(echo(0, "echo.push", "[a]", "b c").out, "2\nlist = [\"a\", \"b c\"]\n");
    echo(0, "echo.push", "[a]", "b", "--json");
    assert_int_equal(json_array_size(at("changed")), 1);
    assert_text_at("changed.0.name", "list");
    assert_text_at("changed.0.value.1", "b");
}

TEST(what_was_really_returned_is_shown)
{
    printed said = echo(0, "echo.misdeclared", "5");
    assert_string_equal(said.out, "5\n");
    assert_contains(said.err, "declares .string, and returned {int 5}");
    said = echo(0, "echo.both");
    assert_string_equal(said.out, "7\n");
    assert_contains(said.err, "{string \"seven\", int 7}");
    echo(0, "echo.misdeclared", "5", "--json");
    assert_text_at("type", "int");
}

TEST(a_signal_gives_its_name_and_text)
{
    printed said = echo(1, "echo.refuse", "too far");
    assert_string_equal(said.out, "");
    assert_contains(said.err, "OUT_OF_RANGE");
    assert_contains(said.err, "too far");
    echo(1, "echo.refuse", "too far", "--json");
    assert_int_equal(number_at("signal.code"), 8);
    assert_text_at("signal.name", "OUT_OF_RANGE");
    assert_text_at("signal.text", "too far");
}

TEST(a_bad_argument_is_named)
{
    assert_contains(echo(2, "echo.sum", "1", "2x").err, "argument 2 (...=.int): '2x' is not");
    assert_contains(echo(2, "echo.int", "9223372036854775808").err, "(number=.int)");
    assert_contains(echo(2, "echo.int").err, "takes 1 argument, not 0");
    assert_contains(echo(2, "echo.sum").err, "at least 1");
    assert_contains(echo(2, "echo.optional", "a", "b").err, "at most 1");
    echo(2, "echo.int", "x", "--json");
    assert_text_at("error.kind", "argument");
}

TEST(an_unknown_name_gets_the_nearest)
{
    assert_contains(echo(2, "echo.strnig").err, "did you mean echo.string?");
    assert_contains(echo(2, "PUSH").err, "did you mean echo.push?");
    assert_contains(echo(2, "echo.zzzzzzzzzzzz").err, "laneway inspect");
}

TEST(an_invalid_signature_is_explained)
{
    assert_contains(echo(2, "echo.invalid", "1", "2").err, "a=.int;b=.int");
}

TEST(control_characters_reach_files_but_not_terminals)
{
    assert_string_equal(echo(0, "echo.string", "\x1b[2J").out, "\x1b[2J\n");
    assert_string_equal(
        run_to(TO_TERMINAL, 0, COMMAND, "call", ECHO_PLUGIN, "echo.string", "\x1b[2J\nb").out,
        "\\x1b[2J\r\nb\r\n");
    assert_null(strchr(echo(1, "echo.refuse", "\x1b[2J").err, '\x1b'));
}

TEST(what_a_plugin_prints_stays_out_of_the_report)
{
    assert_string_equal(echo(0, "echo.chatter", "--json").err, "chatter\n");
    assert_int_equal(number_at("result"), 1);
}

TEST(a_plugin_that_exits_is_not_a_success)
{
    assert_contains(echo(3, "echo.quit", "--json").err, "echo.quit ended the process");
    assert_text_at("error.kind", "plugin");
}
