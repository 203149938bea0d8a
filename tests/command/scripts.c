/* Files of calls, and set-up lines. */
#include "tests/command/run.h"

#include <string.h>

#define stress(status, ...)                                                                        \
    laneway(status, "stress", RIDDLES, ECHO_PLUGIN, "--seconds=0.05", "--vms=2", "--json",         \
            __VA_ARGS__)

#define save(bytes) write_file("my.calls", bytes, sizeof(bytes) - 1)

TEST(set_up_lines_run_once_in_each_vm_and_work_on_the_named_value)
{
    save("box = other.box_create 1\n"
         "setup other.box_bump $box\n"
         "setup other.box_bump $box\n"
         "other.box_bumps $box\n");
    stress(0, "--calls", "my.calls", "--call", "riddle.box_peek $box", "--churn", "--move");
    assert_text_at("calls.0.serial", "2");
    assert_text_at("calls.0.finding", "same");
    assert_text_at("calls.1.serial", "4242");
    assert_text_at("setup.0", "box = other.box_create 1");
    assert_true(json_is_false(at("sandbox")));
}

TEST(a_file_is_read_however_it_was_saved)
{
    save("\xEF\xBB\xBF# Ann's calls, caf\xE9\r\n"
         "\r\n"
         "  \t\r"
         "Box=OTHER.BOX_CREATE\t1   # it's the box\r\n"
         "SETUP other.box_bump $BOX\r"
         "   Other.Box_Bumps $box  \r\n"
         "echo.string #ff8800\n"
         "echo.string '$box # \xC3\xA9'");
    stress(0, "--calls", "my.calls");
    assert_int_equal(json_array_size(at("calls")), 3);
    assert_text_at("calls.0.serial", "1");
    assert_text_at("calls.1.serial", "\"#ff8800\"");
    assert_text_at("calls.2.serial", "\"$box # \xC3\xA9\"");
}

TEST(a_mistake_is_reported_with_its_line)
{
    const char *cases[][2] = {
        {"\r\n\r\necho.string 'a\r\n", "my.calls:3: a ' quote is not closed"},
        {"#\necho.int $box\n", "my.calls:2: no earlier line names its result box"},
        {"a = echo.int 1\nA = echo.int 2\n", "my.calls:2: an earlier result is already named A"},
        {u8"echo.string \u201Ca\u201D\n", "my.calls:1: a word starts with the curly quote"},
        {u8"echo.int\u00A01\n", "my.calls:1: there is a no-break"},
        {"a =\n", "my.calls:1: a call is empty"},
        {"echo.string caf\xE9\n", "my.calls:1: <echo.string caf\\xe9> is not UTF-8"},
        {"echo.int 1\necho.int x\n", "my.calls:2: echo.int, argument 1"},
        {"echo.imt 1\n", "did you mean echo.int?"},
        {"setup echo.refuse no\necho.int 1\n",
         "my.calls:1: the set-up line <setup echo.refuse no>"},
        {"setup echo.int 1\n", "only set-up lines"},
        {"# nothing\n", "there are no calls in my.calls"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("my.calls", cases[i][0], strlen(cases[i][0]));
        assert_contains(stress(2, "--calls", "my.calls").err, cases[i][1]);
    }
    save("##\n#\0\n");
    assert_contains(stress(2, "--calls", "my.calls").err, "my.calls:2: there is a NUL byte");
    assert_contains(stress(2, "--calls", "absent").err, "absent: No such file");
    assert_contains(stress(2, "--calls", ".").err, "Is a directory");
}

TEST(a_crash_in_a_set_up_line_names_it)
{
    const char *report =
        laneway(3, "stress", RIDDLES, "--call", "setup other.brittle ''", "--call", "riddle.huge 1")
            .out;
    assert_contains(report, "in a set-up line.\n  running: setup other.brittle ''\n");
}

TEST(an_object_is_written_as_its_methods)
{
    assert_string_equal(laneway(0, "call", RIDDLES, "riddle.callback",
                                "rxsig1|other|.void|;rxsig1|visit|.int|n=.int", "1")
                            .out,
                        "4242\n");
    assert_contains(laneway(1, "call", RIDDLES, "riddle.callback", "rxsig1|other|.void|", "1").err,
                    "no method");
    assert_contains(laneway(2, "call", RIDDLES, "riddle.callback", "rxsig1|visit", "1").err,
                    "NAME|TYPE|ARGUMENTS");
}
