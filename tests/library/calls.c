#include "tests/fixture/fixture.h"

PROCEDURE(join)
{
    RETURNSTR("overwritten first");
    char text[256];
    snprintf(text, sizeof text, "%s+%s", GETSTRING(ARG0), GETSTRING(ARG1));
    RETURNSTR(text);
}

PROCEDURE(increment_argument)
{
    SETINT(ARG0, GETINT(ARG0) + 1);
    RETURNSTR("done");
}

PROCEDURE(list_arguments)
{
    for (rxinteger i = 0; i < NUM_ARGS; i++) {
        assert_non_null(ARG(i));
        note("%d/%g/%s", (int)GETINT(ARG(i)), GETFLOAT(ARG(i)), GETSTRING(ARG(i)));
        SETINT(ARG(i), 99);
        SETSTRING(ARG(i), "stale");
    }
}

TEST(a_real_plugin_adds)
{
    load(main_vm(), PLUGIN("sums"));
    lw_value *sum = blank();
    assert_ok(CALL(find(main_vm(), "sums.add"), sum, number(40), number(2)));
    assert_int_equal(lw_get_int(sum), 42);
}

TEST(writes_to_an_argument_show_without_expose)
{
    lw_value *argument = number(1);
    assert_ok(CALL(mock_procedure(MOCK_V1, increment_argument, "a=.int"), NULL, argument));
    assert_int_equal(lw_get_int(argument), 2);
}

TEST(the_result_is_replaced_whole)
{
    lw_value *result = number(5);
    lw_set_float(result, 1);
    assert_ok(lw_set_child_count(result, 3));
    assert_ok(lw_set_payload(result, "a", 1, NULL));
    assert_ok(lw_set_class(result, "a.b"));
    assert_ok(CALL(mock_procedure(MOCK_V1, increment_argument, "a=.int"), result, blank()));
    assert_string_equal(lw_get_string(result), "done");
    assert_int_equal(lw_get_int(result), 0);
    assert_true(lw_get_float(result) == 0);
    assert_int_equal(lw_child_count(result), 0);
    assert_null(lw_get_payload(result, NULL, NULL));
    assert_string_equal(lw_get_class(result), "");
}

PROCEDURE(dirty_the_result)
{
    assert_int_equal(GETINT(RETURN), 0);
    assert_string_equal(GETSTRING(RETURN), "");
    assert_int_equal(GETNUMATTRS(RETURN), 0);
    RETURNINT(1);
    RETURNSTR("dirty");
    SETNUMATTRS(RETURN, 2);
    SETINT(SIGNAL, GETINT(ARG0));
}

TEST(a_procedure_always_starts_with_a_blank_result)
{
    lw_proc *proc = mock_procedure(MOCK_V1, dirty_the_result, "signal=.int");
    lw_value *result = blank();
    for (int round = 0; round < 2; round++) {
        assert_ok(CALL(proc, result, number(0)));
        assert_ok(CALL(proc, NULL, number(0)));
        assert_signal(CALL(proc, result, number(3)), 3);
    }
}

TEST(a_signal_leaves_the_result_as_it_was)
{
    lw_value *result = string("kept");
    assert_signal(CALL(mock_procedure(MOCK_V1, dirty_the_result, "a=.int"), result, number(3)), 3);
    assert_string_equal(lw_get_string(result), "kept");
    assert_int_equal(lw_get_int(result), 0);
    assert_int_equal(lw_child_count(result), 0);
}

TEST(the_result_may_be_an_argument)
{
    lw_proc *proc = mock_procedure(MOCK_V1, join, "a=.string,b=.string");
    lw_value *value = string("a");
    assert_ok(CALL(proc, value, value, string("b")));
    assert_ok(CALL(proc, value, value, value));
    assert_string_equal(lw_get_string(value), "a+b+a+b");
}

TEST(the_result_may_be_an_arguments_parent)
{
    lw_value *parent = blank();
    lw_value *child = lw_insert_child(parent, 0);
    assert_ok(lw_set_string(child, "c"));
    assert_ok(CALL(mock_procedure(MOCK_V1, join, "a=.string,b=.string"), parent, child, child));
    assert_string_equal(lw_get_string(parent), "c+c");
    assert_int_equal(lw_child_count(parent), 0);
}

PROCEDURE(sum_children)
{
    RETURNINT(-1);
    RETURNINT(GETINT(GETATTR(ARG0, 0)) + GETINT(GETATTR(ARG0, 1)));
}

TEST(the_result_may_be_an_arguments_child)
{
    lw_value *array = blank();
    lw_set_int(lw_insert_child(array, 0), 3);
    lw_set_int(lw_insert_child(array, 1), 4);
    assert_ok(CALL(mock_procedure(MOCK_V1, sum_children, "a=.int[]"), lw_child(array, 0), array));
    assert_int_equal(lw_get_int(lw_child(array, 0)), 7);
}

PROCEDURE(renew_children)
{
    REMOVEATTR(ARG0, 0);
    SETSTRING(INSERTATTR(INSERTATTR(ARG0, 0), 0), "new");
    RETURNSTR("a result long enough to need memory of its own, which must not leak");
}

TEST(a_result_that_the_plugin_removes_is_not_written_through)
{
    lw_proc *proc = mock_procedure(MOCK_V1, renew_children, "a=.object");
    lw_value *array = blank();
    assert_ok(CALL(proc, lw_insert_child(array, 0), array));
    assert_ok(CALL(proc, lw_child(lw_child(array, 0), 0), array));
    assert_int_equal(lw_child_count(array), 1);
    assert_string_equal(lw_get_string(lw_child(array, 0)), "");
    assert_string_equal(lw_get_string(lw_child(lw_child(array, 0), 0)), "new");
}

TEST(a_wrong_count_is_an_error_before_the_plugin_runs)
{
    lw_proc *proc = mock_procedure(MOCK_V1, note_run, "a=.int,?b=.int");
    assert_status(lw_call(proc, 0, NULL, NULL), LW_ARGUMENT_COUNT);
    assert_error_has(lw_describe(proc)->name);
    assert_status(CALL(proc, NULL, blank(), blank(), blank()), LW_ARGUMENT_COUNT);
    assert_error_has("3");
    assert_int_equal(lw_vm_signal(main_vm()), 0);
    assert_journal("");
}

TEST(omitted_arguments_get_their_defaults_afresh)
{
    lw_proc *proc =
        mock_procedure(MOCK_V1, list_arguments, "i=-7,f=2.5,s='it''s',mode=r,?none=.string");
    for (int round = 0; round < 2; round++) {
        assert_ok(lw_call(proc, 0, NULL, NULL));
        assert_journal("-7/0/ 0/2.5/ 0/0/it's 0/0/r 0/0/");
    }
}

TEST(a_null_optional_argument_gets_its_default)
{
    lw_value *arguments[] = {NULL, number(2)};
    assert_ok(lw_call(mock_procedure(MOCK_V1, list_arguments, "a=1,b=5,c=3"), 2, arguments, NULL));
    assert_journal("1/0/ 2/0/ 3/0/");
    assert_null(arguments[0]);
}

TEST(an_ellipsis_takes_any_number_of_arguments)
{
    lw_proc *proc = mock_procedure(MOCK_V1, list_arguments, "a=.int,...=.int");
    assert_status(lw_call(proc, 0, NULL, NULL), LW_ARGUMENT_COUNT);
    assert_ok(CALL(proc, NULL, number(1)));
    assert_journal("1/0/");
    assert_ok(CALL(proc, NULL, number(1), number(2), number(3)));
    assert_journal("1/0/ 2/0/ 3/0/");
}

static struct mock *mock_with(const char *name, const char *first, const char *second)
{
    struct mock *mock = new_mock(name, MOCK_UNMARKED);
    mock_add(mock, first, note_run, "", "");
    mock_add(mock, second, note_run, "", "");
    return mock;
}

TEST(names_match_exactly_else_by_a_unique_folding)
{
    lw_plugin *mixed = load(main_vm(), mock_with("mixed", "Twin", "tWIN")->path);
    lw_plugin *plain = load(main_vm(), mock_with("plain", "One", "two")->path);
    assert_ptr_equal(find(main_vm(), "mixed.Twin"), lw_plugin_proc(mixed, 0));
    assert_ptr_equal(find(main_vm(), "mixed.tWIN"), lw_plugin_proc(mixed, 1));
    assert_ptr_equal(find(main_vm(), "PLAIN.ONE"), lw_plugin_proc(plain, 0));
    assert_absent("mixed.twin");
    assert_error_has("mixed.twin");
    assert_absent("plain");
    assert_absent("plain.on");
    assert_absent("");
}

HOST_FUNCTION(do_nothing)
{
    return LW_OK;
}

TEST(the_host_comes_first_then_plugins_in_order_of_loading)
{
    copy_file(PLUGIN("sums"), "later.rxplugin");
    lw_plugin *first = load(main_vm(), PLUGIN("sums"));
    lw_plugin *later = load(main_vm(), "later.rxplugin");
    assert_ptr_equal(find(main_vm(), "sums.add"), lw_plugin_proc(first, 0));
    assert_ok(lw_unload(first));
    assert_ptr_equal(find(main_vm(), "sums.add"), lw_plugin_proc(later, 0));
    lw_proc *own = define(main_vm(), "sums.add", LW_REENTRANT, do_nothing, NULL);
    assert_ptr_equal(find(main_vm(), "sums.add"), own);
}

TEST(a_count_of_minus_one_is_refused)
{
    assert_status(
        lw_call(mock_procedure(MOCK_V1, note_run, "a=1"), SIZE_MAX, VALUES(blank()), NULL),
        LW_ARGUMENT_COUNT);
    assert_status(
        lw_call(mock_procedure(MOCK_V1, note_run, "...=.int"), SIZE_MAX, VALUES(blank()), NULL),
        LW_INVALID);
    assert_journal("");
}
