/* A method descriptor. `callmethod` runs the one method or signals, and does the same again. */
#include "runtime/rxpa/helpers.h"
#include "tests/fuzz/fuzz.h"

static lw_status count_run(lw_vm *vm, void *data, size_t argc, lw_value **argv, lw_value *result)
{
    (void)vm, (void)data, (void)argc, (void)result;
    lw_set_int(argv[0], lw_get_int(argv[0]) + 1);
    return LW_OK;
}

static bool runs_method(lw_vm *vm, const char *descriptor)
{
    lw_value *receiver = lw_value_create(vm);
    lw_value *signal = lw_value_create(vm);
    void *argument = lw_value_create(vm);
    REQUIRE(lw_set_class(receiver, "fuzz.shape") == LW_OK);
    bool ran = lw_rxpa_call_method(receiver, descriptor, 1, &argument, NULL, signal) == 0;
    REQUIRE(lw_get_int(receiver) == ran);
    REQUIRE(ran == (lw_get_int(signal) == LW_SIGNAL_NONE));
    REQUIRE(ran == (lw_get_string_length(signal) == 0));
    return ran;
}

static lw_status call_back(lw_vm *vm, void *descriptor, size_t argc, lw_value **argv,
                           lw_value *result)
{
    (void)argc, (void)argv, (void)result;
    bool ran = runs_method(vm, descriptor);
    REQUIRE(runs_method(vm, descriptor) == ran);
    REQUIRE(!ran || strncasecmp(descriptor, "rxsig1|scale|", strlen("rxsig1|scale|")) == 0);
    return LW_OK;
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)length;
    lw_definition method = {.name = "fuzz.shape.scale",
                            .returns = ".int",
                            .arguments = "by=.float[],?unit=.string",
                            .function = count_run};
    lw_definition caller = {.name = "fuzz.caller", .function = call_back, .data = text};
    lw_proc *proc;
    REQUIRE(lw_define_method(vm, &method, NULL) == LW_OK);
    REQUIRE(lw_define(vm, &caller, &proc) == LW_OK);
    REQUIRE(lw_call(proc, 0, NULL, NULL) == LW_OK);
}
