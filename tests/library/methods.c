/* `callmethod`, from a plugin to the host's methods. */
#include "tests/fixture/fixture.h"

static const char deposit_descriptor[] = "rxsig1|deposit|.int|amount=.int";

HOST_FUNCTION(deposit)
{
    assert_int_equal(argc, 2);
    lw_set_int(result, 1000);
    if (lw_get_int(argv[1]) < 0)
        return lw_raise(vm, LW_SIGNAL_OUT_OF_RANGE, "negative");
    lw_set_int(argv[0], lw_get_int(argv[0]) + lw_get_int(argv[1]));
    lw_set_int(argv[1], 0);
    return LW_OK;
}

static lw_value *account_with(lw_host_function *function)
{
    lw_definition definition = {.name = "bank.account.deposit",
                                .returns = ".int",
                                .arguments = "amount=.int",
                                .policy = LW_REENTRANT,
                                .function = function};
    assert_ok(lw_define_method(main_vm(), &definition, NULL));
    lw_value *account = number(10);
    assert_ok(lw_set_class(account, "bank.account"));
    return account;
}

/* ARG0.ARG1(ARG2), into ARG3. */
PROCEDURE(send)
{
    int outcome = CALLMETHOD(ARG0, GETSTRING(ARG1), 1, &ARG2, ARG3);
    assert_int_equal(outcome, GETINT(SIGNAL) ? -1 : 0);
}

static lw_status send_from_plugin(lw_value *receiver, const char *descriptor, lw_value *argument,
                                  lw_value *answer)
{
    static lw_proc *proc;
    if (!proc)
        proc = mock_procedure(MOCK_UNMARKED, send, "a=.object,b=.string,c=.int,d=.int");
    return CALL(proc, NULL, receiver, string(descriptor), argument, answer);
}

TEST(changes_to_the_receiver_and_the_arguments_show)
{
    lw_value *account = account_with(deposit);
    lw_value *amount = number(5);
    lw_value *answer = blank();
    assert_ok(send_from_plugin(account, deposit_descriptor, amount, answer));
    assert_int_equal(lw_get_int(account), 15);
    assert_int_equal(lw_get_int(amount), 0);
    assert_int_equal(lw_get_int(answer), 1000);
}

TEST(a_failure_gives_the_callees_signal_and_leaves_the_result)
{
    lw_value *answer = number(7);
    assert_signal(send_from_plugin(account_with(deposit), deposit_descriptor, number(-1), answer),
                  8);
    assert_contains(lw_vm_signal_detail(main_vm()), "negative");
    assert_int_equal(lw_get_int(answer), 7);
}

TEST(matching_ignores_argument_names_blanks_and_case)
{
    assert_ok(send_from_plugin(account_with(deposit), "rxsig1|deposit|.INT| other = .Int", blank(),
                               blank()));
}

TEST(matching_compares_the_name_the_count_the_marks_and_the_types)
{
    static const char *const others[] = {
        "rxsig1|withdraw|.int|amount=.int",       "rxsig1|deposit|.float|amount=.int",
        "rxsig1|deposit|.int|amount=.string",     "rxsig1|deposit|.int|amount=.int[]",
        "rxsig1|deposit|.int|expose amount=.int", "rxsig1|deposit|.int|?amount=.int",
        "rxsig1|deposit|.int|amount=.int,b=1",    "rxsig1|deposit|.int|...=.int"};
    lw_value *account = account_with(deposit);
    for (size_t i = 0; i < COUNT(others); i++)
        assert_signal(send_from_plugin(account, others[i], number(1), blank()), 11);
    assert_int_equal(lw_get_int(account), 10);
}

TEST(a_method_belongs_to_its_class)
{
    lw_value *receiver = account_with(deposit);
    assert_ok(lw_set_class(receiver, "bank.vault"));
    assert_signal(send_from_plugin(receiver, deposit_descriptor, blank(), blank()), 11);
    assert_signal(send_from_plugin(blank(), deposit_descriptor, blank(), blank()), 11);
}

TEST(a_malformed_descriptor_is_signal_7)
{
    static const char *const bad[] = {"",
                                      "deposit",
                                      "rxsig1|deposit",
                                      "rxsig1|deposit|.int",
                                      "rxsig2|deposit|.int|amount=.int",
                                      "rxsig1|deposit|.int|a=."};
    lw_value *account = account_with(deposit);
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_signal(send_from_plugin(account, bad[i], blank(), blank()), 7);
}

static void assert_bad_parameters(void *receiver, const char *descriptor, rxinteger argc,
                                  void **argv)
{
    lw_value *signal = blank();
    assert_int_equal(CALLMETHODX(receiver, descriptor, argc, argv, blank(), signal), -1);
    assert_int_equal(lw_get_int(signal), 7);
}

PROCEDURE(send_badly)
{
    assert_bad_parameters(NULL, deposit_descriptor, 1, &ARG0);
    assert_bad_parameters(ARG0, NULL, 1, &ARG0);
    assert_bad_parameters(ARG0, deposit_descriptor, -1, &ARG0);
    assert_bad_parameters(ARG0, deposit_descriptor, 0, NULL);
    assert_bad_parameters(ARG0, deposit_descriptor, 1, NULL);
}

TEST(bad_parameters_are_signal_7)
{
    assert_ok(CALL(mock_procedure(MOCK_V1, send_badly, "a=.object"), NULL, account_with(deposit)));
}

TEST(callmethod_outside_a_call_is_signal_7)
{
    mock_procedure(MOCK_V1, note_run, "");
    assert_bad_parameters(account_with(deposit), deposit_descriptor, 1, (void *[]){blank()});
}

HOST_FUNCTION(count_down_through_the_plugin)
{
    int64_t remaining = lw_get_int(argv[1]);
    if (remaining == 0) {
        assert_lane_held();
        return LW_OK;
    }
    lw_status status = send_from_plugin(argv[0], deposit_descriptor, number(remaining - 1), result);
    lw_set_int(result, lw_get_int(result) + remaining);
    return status;
}

TEST(a_method_may_call_the_legacy_plugin_again)
{
    lw_value *account = account_with(count_down_through_the_plugin);
    lw_value *sum = blank();
    assert_ok(send_from_plugin(account, deposit_descriptor, number(100), sum));
    assert_int_equal(lw_get_int(sum), 5050);
    assert_lane_free();
}

HOST_FUNCTION(refuse_in_other_vm)
{
    lw_vm *other = new_vm();
    lw_status status = lw_raise(other, LW_SIGNAL_HALT, "elsewhere");
    lw_vm_destroy(other);
    return status;
}

TEST(a_signal_that_a_method_had_from_another_vm_is_not_swallowed)
{
    lw_raise(main_vm(), LW_SIGNAL_NOTREADY, "an old one");
    assert_signal(
        send_from_plugin(account_with(refuse_in_other_vm), deposit_descriptor, blank(), blank()),
        LW_SIGNAL_FAILURE);
    assert_error_has("another VM");
}

HOST_FUNCTION(give_own_number)
{
    lw_set_int(result, *(int *)data);
    return LW_OK;
}

TEST(each_of_many_classes_keeps_its_own_method)
{
    static int numbers[600];
    lw_value *receivers[COUNT(numbers)];
    for (int i = 0; i < (int)COUNT(numbers); i++) {
        char name[32];
        numbers[i] = i;
        snprintf(name, sizeof name, "bank.kind%d.deposit", i);
        lw_definition definition = {
            0, name, ".int", "a=.int", LW_REENTRANT, give_own_number, &numbers[i]};
        assert_ok(lw_define_method(main_vm(), &definition, NULL));
        *strrchr(name, '.') = '\0';
        assert_ok(lw_set_class(receivers[i] = blank(), name));
    }
    lw_value *answer = blank();
    for (size_t i = 0; i < 2 * COUNT(numbers); i++) {
        assert_ok(
            send_from_plugin(receivers[i % COUNT(numbers)], deposit_descriptor, answer, answer));
        assert_int_equal(lw_get_int(answer), i % COUNT(numbers));
    }
}
