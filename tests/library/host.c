/* The host's own procedures, and interceptors. */
#include "tests/fixture/fixture.h"

HOST_FUNCTION(scale)
{
    assert_ptr_equal(vm, main_vm());
    assert_int_equal(argc, 2);
    assert_int_equal(lw_get_int(result), 0);
    lw_set_int(result, *(int *)data * lw_get_int(argv[0]) + lw_get_int(argv[1]));
    return LW_OK;
}

TEST(a_definition_is_copied_and_gets_its_data_and_defaults)
{
    char name[] = "host.scale";
    char arguments[] = "a=.int,b=3";
    int factor = 10;
    lw_definition definition = {0, name, ".int", arguments, LW_REENTRANT, scale, &factor};
    assert_ok(lw_define(main_vm(), &definition, NULL));
    name[0] = arguments[0] = '!';

    lw_proc *proc = find(main_vm(), "host.scale");
    lw_value *value = number(4);
    assert_ok(CALL(proc, value, value));
    assert_int_equal(lw_get_int(value), 43);
    assert_string_equal(lw_describe(proc)->arguments, "a=.int,b=3");
    assert_int_equal(lw_describe(proc)->policy, LW_REENTRANT);
}

TEST(bad_definitions_are_refused)
{
    const lw_definition bad[] = {
        {.function = scale},
        {.name = "", .function = scale},
        {.name = "host.bad"},
        {.name = "host.bad", .function = scale, .policy = LW_SESSION},
    };
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_status(lw_define(main_vm(), &bad[i], NULL), LW_INVALID);
    assert_absent("host.bad");
}

TEST(a_name_is_defined_once_in_each_vm)
{
    lw_proc *first = define(main_vm(), "host.once", LW_LEGACY, scale, NULL);
    lw_definition again = {.name = "host.once", .function = scale};
    assert_status(lw_define(main_vm(), &again, NULL), LW_DUPLICATE);
    assert_error_has("host.once");
    assert_ptr_equal(find(main_vm(), "host.once"), first);
    lw_vm *other = new_vm();
    assert_ok(lw_define(other, &again, NULL));
    lw_vm_destroy(other);
}

HOST_FUNCTION(raise_range)
{
    lw_set_int(result, 1);
    return lw_raise(vm, LW_SIGNAL_OUT_OF_RANGE, "too far");
}

TEST(a_host_function_raises_a_signal)
{
    lw_value *result = number(5);
    lw_proc *proc = define(main_vm(), "host.raise", LW_LEGACY, raise_range, NULL);
    assert_signal(lw_call(proc, 0, NULL, result), 8);
    assert_string_equal(lw_vm_signal_detail(main_vm()), "too far");
    assert_int_equal(lw_get_int(result), 5);
    assert_lane_free();
}

HOST_FUNCTION(load_missing_file)
{
    return lw_load(vm, "missing.rxplugin", NULL, NULL);
}

TEST(a_host_function_passes_on_a_failure)
{
    lw_proc *proc = define(main_vm(), "host.load", LW_REENTRANT, load_missing_file, NULL);
    assert_status(lw_call(proc, 0, NULL, NULL), LW_UNREADABLE);
    assert_error_has("missing.rxplugin");
}

HOST_FUNCTION(double_original)
{
    note("intercepted");
    lw_status status = lw_call_original(argc, argv, result);
    lw_set_int(result, 2 * lw_get_int(result));
    return status;
}

static int64_t add(lw_vm *vm)
{
    lw_value *value = lw_value_create(vm);
    lw_set_int(value, 5);
    assert_ok(CALL(find(vm, "sums.add"), value, value, value));
    return lw_get_int(value);
}

TEST(an_interceptor_wraps_the_original_in_one_vm_until_it_is_removed)
{
    lw_vm *other = new_vm();
    load(other, PLUGIN("sums"));
    load(main_vm(), PLUGIN("sums"));
    assert_ok(lw_intercept(find(main_vm(), "sums.add"), double_original, NULL));
    assert_int_equal(add(main_vm()), 20);
    assert_int_equal(add(other), 10);
    assert_ok(lw_intercept(find(main_vm(), "sums.add"), NULL, NULL));
    assert_int_equal(add(main_vm()), 10);
    lw_vm_destroy(other);
}

TEST(an_interceptor_gets_its_own_data_and_the_original_keeps_its_own)
{
    lw_definition definition = {0, "host.scale", ".int", "a=2,b=1", LW_LEGACY, scale, &(int){10}};
    lw_proc *proc;
    assert_ok(lw_define(main_vm(), &definition, &proc));
    assert_ok(lw_intercept(proc, scale, &(int){100}));
    assert_int_equal(call_for_int(main_vm(), "host.scale"), 201);
    assert_ok(lw_intercept(proc, double_original, NULL));
    assert_int_equal(call_for_int(main_vm(), "host.scale"), 42);
}

HOST_FUNCTION(original_on_lane)
{
    assert_lane_held();
    return double_original(vm, data, argc, argv, result);
}

TEST(an_interceptor_runs_inside_the_lane_and_the_session)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "run", note_run, "", "");
    assert_ok(load_with_policy(main_vm(), mock->path, "a=legacy"));
    assert_ok(lw_intercept(find(main_vm(), "a.run"), original_on_lane, NULL));
    take_journal();
    call_for_int(main_vm(), "a.run");
    assert_journal("a.enter(1) intercepted ran a.leave(0)");
}

PROCEDURE(raise_error)
{
    RETURNSIGNAL(SIGNAL_ERROR, "from the original")
}

HOST_FUNCTION(drop_signal)
{
    assert_signal(lw_call_original(argc, argv, result), 3);
    return LW_OK;
}

TEST(an_interceptor_passes_on_or_drops_the_originals_signal)
{
    lw_proc *proc = mock_procedure(MOCK_V1, raise_error, "");
    assert_ok(lw_intercept(proc, double_original, NULL));
    assert_signal(lw_call(proc, 0, NULL, NULL), 3);
    assert_string_equal(lw_vm_signal_detail(main_vm()), "from the original");
    assert_ok(lw_intercept(proc, drop_signal, NULL));
    assert_ok(lw_call(proc, 0, NULL, NULL));
}

TEST(there_is_no_original_outside_an_interceptor)
{
    assert_status(lw_call_original(0, NULL, NULL), LW_INVALID);
    lw_proc *proc = define(main_vm(), "host.plain", LW_REENTRANT, double_original, NULL);
    assert_status(lw_call(proc, 0, NULL, NULL), LW_INVALID);
}

HOST_FUNCTION(fail_without_words)
{
    return LW_INVALID;
}

TEST(a_bare_status_is_not_given_an_earlier_failures_words)
{
    const char *const names[] = {"host.first", "host.second"};
    for (size_t i = 0; i < COUNT(names); i++) {
        lw_proc *proc = define(main_vm(), names[i], LW_REENTRANT, fail_without_words, NULL);
        assert_status(lw_call(proc, 0, NULL, NULL), LW_INVALID);
        assert_error_has(names[i]);
    }
}
