#include "tests/command/run.h"

#include <laneway/api.h>

#include <stdlib.h>

TEST(the_version_is_the_librarys)
{
    assert_string_equal(laneway(0, "--version").out, "laneway " LW_VERSION "\n");
}

TEST(every_command_is_listed_and_has_help)
{
    const char *commands[] = {"inspect", "call", "stress", "check"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_contains(laneway(0, "--help").out, commands[i]);
        assert_contains(laneway(0, commands[i], "--help").out, "--policy LIST");
        assert_contains(laneway(0, commands[i], "operand", "-h").out, "Usage: laneway");
    }
}

TEST(mistakes_are_named)
{
    assert_contains(run_to(TO_FILES, 2, COMMAND).err, "a command is missing");
    assert_contains(laneway(2, "inspekt").err, "'inspekt' is not a command");
    assert_contains(laneway(2, "call", ECHO_PLUGIN).err, "PLUGIN NAME [ARG...]");
    assert_contains(laneway(2, "inspect", "--colour").err, "option '--colour'");
    assert_contains(laneway(2, "inspect", "--policy").err, "--policy needs a value");
    assert_contains(laneway(2, "inspect", "--json=1").err, "--json takes no value");
    assert_contains(laneway(2, "inspect", "--policy=a=legacy", "--policy=b=legacy").err, "once");
    assert_contains(laneway(2, "call", ECHO_PLUGIN, "echo.string", "-xy").err, "put -- before");
}

TEST(numbers_in_options_are_checked)
{
    const char *counts[] = {"0", "-1", "1.5", "", "8x", " 8", "10001", "18446744073709551617"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        assert_contains(laneway(2, "stress", "--vms", counts[i]).err, "from 1 to 10000");
    const char *times[] = {"0", "-1", "", "1s", "nan", "inf"};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        assert_contains(laneway(2, "stress", "--seconds", times[i]).err, "above 0");
}

TEST(a_mistake_before_the_json_option_is_json_too)
{
    laneway(2, "inspect", "--colour", "--json");
    assert_text_at("error.kind", "usage");
    assert_contains(text_at("error.message"), "--colour");
}

TEST(options_go_anywhere_until_two_dashes)
{
    laneway(0, "call", ECHO_PLUGIN, "--json", "echo.int", "-5");
    assert_int_equal(number_at("result"), -5);
    assert_string_equal(laneway(0, "call", ECHO_PLUGIN, "--", "echo.string", "--json").out,
                        "--json\n");
    assert_string_equal(laneway(0, "call", ECHO_PLUGIN, "echo.string", "-").out, "-\n");
}

TEST(a_report_that_cannot_be_written_is_a_failure)
{
    assert_contains(run_to(TO_FULL_DEVICE, 2, COMMAND, "--version").err, "cannot write");
    assert_contains(run_to(TO_FULL_DEVICE, 2, COMMAND, "call", ECHO_PLUGIN, "echo.int", "1").err,
                    "cannot write");
}

TEST(every_command_reports_targets_that_match_nothing)
{
    static const char remark[] =
        "laneway: LANEWAY_POLICY names 'ecko', which matches no plugin or procedure\n";
    setenv("LANEWAY_POLICY", "ecko=reentrant,echo.int=reentrant", 1);
    assert_string_equal(laneway(0, "inspect", ECHO_PLUGIN).err, remark);
    assert_string_equal(laneway(0, "call", ECHO_PLUGIN, "echo.int", "1").err, remark);
    assert_string_equal(laneway(0, "stress", ECHO_PLUGIN, "--seconds=0.2", "--call=echo.int 1").err,
                        remark);
}
