#include "tests/fixture/fixture.h"

static const struct {
    int code;
    const char *name;
} signals[] = {
    {2, "FAILURE"},
    {3, "ERROR"},
    {4, "OVERFLOW_UNDERFLOW"},
    {5, "DIVISION_BY_ZERO"},
    {6, "CONVERSION_ERROR"},
    {7, "INVALID_ARGUMENTS"},
    {8, "OUT_OF_RANGE"},
    {9, "UNICODE_ERROR"},
    {10, "UNKNOWN_INSTRUCTION"},
    {11, "FUNCTION_NOT_FOUND"},
    {14, "REFERENCE_INVALID"},
    {15, "NOTREADY"},
    {16, "OBJECT_NOT_INITIALIZED"},
    {17, "RXBIN_CORRUPTION"},
    {20, "HALT"},
    {28, "CLASSIC_SYNTAX"},
    {29, "CLASSIC_CONDITION"},
    {30, "OTHER"},
};

PROCEDURE(raise_arguments)
{
    assert_int_equal(GETINT(SIGNAL), 0);
    assert_string_equal(GETSTRING(SIGNAL), "");
    RETURNSIGNAL(GETINT(ARG0), GETSTRING(ARG1))
}

static lw_status raise_in_plugin(int64_t code, const char *text)
{
    static lw_proc *proc;
    if (!proc)
        proc = mock_procedure(MOCK_UNMARKED, raise_arguments, "code=.int,text=.string");
    return CALL(proc, NULL, number(code), string(text));
}

TEST(each_code_is_reported_with_its_name_and_detail)
{
    for (size_t i = 0; i < COUNT(signals); i++) {
        assert_string_equal(lw_signal_name(signals[i].code), signals[i].name);
        assert_signal(raise_in_plugin(signals[i].code, "100%s wrong"), signals[i].code);
        assert_string_equal(lw_vm_signal_detail(main_vm()), "100%s wrong");
        assert_error_has(signals[i].name);
        assert_error_has("100%s wrong");
    }
}

TEST(a_code_alone_is_a_signal)
{
    assert_signal(raise_in_plugin(3, "earlier"), 3);
    assert_signal(raise_in_plugin(8, ""), 8);
    assert_string_equal(lw_vm_signal_detail(main_vm()), "");
}

TEST(text_alone_is_looked_up_as_a_name)
{
    for (size_t i = 0; i < COUNT(signals); i++)
        assert_signal(raise_in_plugin(0, signals[i].name), signals[i].code);
}

TEST(other_text_alone_is_other)
{
    assert_signal(raise_in_plugin(0, "out of paper"), 30);
    assert_string_equal(lw_vm_signal_detail(main_vm()), "out of paper");
}

TEST(a_code_with_no_name_is_still_a_signal)
{
    assert_string_equal(lw_signal_name(0), "NONE");
    assert_string_equal(lw_signal_name(1), "UNKNOWN");
    assert_string_equal(lw_signal_name(-1), "UNKNOWN");
    assert_signal(raise_in_plugin(99, ""), 99);
    assert_signal(raise_in_plugin(-1, ""), -1);
}

TEST(a_signal_never_has_code_zero)
{
    assert_status(raise_in_plugin((int64_t)1 << 32, ""), LW_SIGNAL);
    assert_int_not_equal(lw_vm_signal(main_vm()), 0);
    assert_status(raise_in_plugin(0, "NONE"), LW_SIGNAL);
    assert_int_not_equal(lw_vm_signal(main_vm()), 0);
}

TEST(every_call_starts_with_a_clear_signal)
{
    assert_signal(raise_in_plugin(3, "earlier"), 3);
    assert_ok(raise_in_plugin(0, ""));
}

TEST(a_long_detail_is_kept_whole)
{
    static char detail[20000];
    memset(detail, 'x', sizeof detail - 1);
    assert_signal(raise_in_plugin(3, detail), 3);
    assert_string_equal(lw_vm_signal_detail(main_vm()), detail);
}

TEST(another_kind_of_failure_has_no_signal)
{
    assert_signal(raise_in_plugin(3, "earlier"), 3);
    assert_absent("no.such");
    assert_int_equal(lw_vm_signal(main_vm()), 0);
    assert_string_equal(lw_vm_signal_detail(main_vm()), "");
}

PROCEDURE(raise_and_reset)
{
    SETINT(SIGNAL, 3);
    SETSTRING(SIGNAL, "withdrawn");
    RESETSIGNAL
}

TEST(a_signal_can_be_withdrawn)
{
    assert_ok(lw_call(mock_procedure(MOCK_V1, raise_and_reset, ""), 0, NULL, NULL));
}

PROCEDURE(raise_around_a_call)
{
    SETINT(SIGNAL, GETINT(ARG0));
    assert_signal(raise_in_plugin(5, "inner"), 5);
}

TEST(nested_calls_have_their_own_signals)
{
    lw_proc *outer = mock_procedure(MOCK_V1, raise_around_a_call, "code=.int");
    assert_ok(CALL(outer, NULL, number(0)));
    assert_signal(CALL(outer, NULL, number(8)), 8);
    assert_string_equal(lw_vm_signal_detail(main_vm()), "");
}

PROCEDURE(count_in_the_signals_float)
{
    RETURNFLOAT(GETFLOAT(SIGNAL));
    SETFLOAT(SIGNAL, GETFLOAT(SIGNAL) + 1);
}

TEST(a_float_that_was_left_in_the_signal_is_gone_by_the_next_call)
{
    lw_proc *proc = mock_procedure(MOCK_V1, count_in_the_signals_float, "a=.int");
    lw_value *result = blank();
    for (int i = 0; i < 3; i++) {
        assert_ok(CALL(proc, result, number(0)));
        assert_true(lw_get_float(result) == 0);
    }
}
