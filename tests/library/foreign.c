/* A host with its own values. */
#include "tests/fixture/fixture.h"

struct reg {
    rxinteger number;
    const char *text;
};

static rxinteger get_int(void *value)
{
    return ((struct reg *)value)->number;
}

static void set_int(void *value, rxinteger content)
{
    ((struct reg *)value)->number = content;
}

static char *get_string(void *value)
{
    const char *text = ((struct reg *)value)->text;
    return memcpy(lw_scratch(strlen(text) + 1), text, strlen(text) + 1);
}

static void set_string(void *value, const char *text)
{
    ((struct reg *)value)->text = text;
}

static void never_called(void)
{
    fail_msg("an unexpected helper was called");
}

static rxpa_helpers registers(void)
{
    void (*slots[sizeof(rxpa_helpers) / sizeof(void (*)(void))])(void) = {0};
    for (size_t i = 0; i < offsetof(rxpa_helpers, setsayexit) / sizeof *slots; i++)
        slots[i] = never_called;
    rxpa_helpers helpers;
    memcpy(&helpers, slots, sizeof helpers);
    helpers.getint = get_int;
    helpers.setint = set_int;
    helpers.getstring = get_string;
    helpers.setstring = set_string;
    return helpers;
}

static void use_registers(void)
{
    rxpa_helpers helpers = registers();
    assert_ok(lw_use_helpers(&helpers, NULL));
}

PROCEDURE(measure)
{
    assert_lane_held();
    RETURNINT(GETINT(ARG0) + (rxinteger)strlen(GETSTRING(ARG0)));
    SETINT(ARG0, 0);
    assert_int_equal(CALLMETHOD(ARG0, "rxsig1|visit||", 0, NULL, NULL), -1);
}

TEST(a_plugin_works_on_the_hosts_registers_under_its_policy)
{
    use_registers();
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "measure", measure, ".int", "a=.string");
    assert_ok(load_with_policy(main_vm(), mock->path, "a=legacy"));
    take_journal();

    struct reg argument = {100, "four"};
    struct reg result = {0};
    struct reg signal = {0};
    lw_proc *proc = find(main_vm(), "a.measure");
    assert_ok(lw_call_foreign(proc, 1, (void *[]){&argument}, &result, &signal));
    assert_journal("a.enter(1) a.leave(0)");
    assert_int_equal(result.number, 104);
    assert_int_equal(argument.number, 0);
    assert_int_equal(signal.number, LW_SIGNAL_FUNCTION_NOT_FOUND);
    assert_null(lw_scratch(1));
    assert_status(lw_call_foreign(proc, 0, NULL, &result, &signal), LW_ARGUMENT_COUNT);
}

static void copy_if_initialized(RXPA_UNUSED rxinteger argc, void **argv, void *result,
                                RXPA_UNUSED void *signal)
{
    if (rxpa_isinitialized(argv[0]))
        rxpa_setint(result, (rxinteger)strlen(rxpa_getstring(argv[0])));
}

TEST(a_static_provider_gets_the_hosts_helpers_by_name)
{
    rxpa_addfunc_for_plugin("a", copy_if_initialized, "a.box.§factory", "b", ".a..box", "a=.int");
    use_registers();
    assert_ok(lw_load_provider(main_vm(), "a", NULL, NULL, NULL));
    struct reg registers[2] = {{100, "four"}, {0, "five"}};
    lw_proc *proc = find(main_vm(), "a.box.§factory");
    assert_ok(lw_call_foreign(proc, 1, (void *[]){&registers[0]}, &registers[1], NULL));
    assert_int_equal(registers[1].number, 4);
}

HOST_FUNCTION(do_nothing)
{
    return LW_OK;
}

TEST(the_two_kinds_of_value_are_never_mixed)
{
    use_registers();
    lw_proc *plugins = mock_procedure(MOCK_V1, note_run, "");
    lw_proc *hosts = define(main_vm(), "host.a", LW_REENTRANT, do_nothing, NULL);
    assert_status(lw_call(plugins, 0, NULL, NULL), LW_WRONG_VALUES);
    assert_status(lw_call_foreign(hosts, 0, NULL, NULL, NULL), LW_WRONG_VALUES);
    assert_ok(lw_call(hosts, 0, NULL, NULL));
    assert_journal("");
}

PROCEDURE(complain)
{
    RETURNINT(1);
    SETINT(SIGNAL, SIGNAL_HALT);
}

HOST_FUNCTION(add_ten_or_refuse)
{
    assert_ok(lw_call_original(argc, argv, result));
    set_int(result, get_int(result) + 10);
    return data ? lw_raise(vm, LW_SIGNAL_NOTREADY, data) : LW_OK;
}

TEST(an_interceptor_gets_the_hosts_registers)
{
    use_registers();
    lw_proc *proc = mock_procedure(MOCK_V1, complain, "");
    struct reg result = {0};
    struct reg signal = {0};
    assert_ok(lw_intercept(proc, add_ten_or_refuse, NULL));
    assert_ok(lw_call_foreign(proc, 0, NULL, &result, &signal));
    assert_int_equal(result.number, 11);
    assert_int_equal(signal.number, LW_SIGNAL_HALT);
    assert_ok(lw_intercept(proc, add_ten_or_refuse, "refused"));
    assert_signal(lw_call_foreign(proc, 0, NULL, &result, &signal), LW_SIGNAL_NOTREADY);
}

TEST(helpers_must_be_whole_and_come_once)
{
    rxpa_helpers helpers = registers();
    helpers.swapattrs = NULL;
    assert_status(lw_use_helpers(&helpers, NULL), LW_INVALID);
    use_registers();
    helpers = registers();
    assert_status(lw_use_helpers(&helpers, NULL), LW_TOO_LATE);
    assert_status(lw_load(main_vm(), PLUGIN("stripped15"), NULL, NULL), LW_OLD_ABI);
}

TEST(helpers_cannot_come_after_a_load)
{
    lw_proc *proc = mock_procedure(MOCK_V1, note_run, "");
    rxpa_helpers helpers = registers();
    assert_status(lw_use_helpers(&helpers, NULL), LW_TOO_LATE);
    assert_status(lw_call_foreign(proc, 0, NULL, NULL, NULL), LW_WRONG_VALUES);
    assert_ok(lw_call(proc, 0, NULL, NULL));
}
