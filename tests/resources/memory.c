#include "tests/fixture/fixture.h"
#include "tests/resources/heap.h"

static const char long_text[] = "text that is too long to be kept inside the value that holds it";

PROCEDURE(build_array)
{
    for (rxinteger i = 0; i < 10; i++)
        SETSTRING(INSERTATTR(RETURN, i), GETSTRING(ARG0));
}

static const char *mapped_plugin(int procedures)
{
    struct mock *mock = new_mock("a", MOCK_V1);
    for (int i = 0; i < procedures; i++)
        mock_add(mock, (char[]){(char)('a' + i), '\0'}, build_array, ".string[]", "a=.string,b=1");
    load(main_vm(), mock->path);
    return mock->path;
}

TEST(a_further_vm_loads_20_procedures_in_under_4_kb)
{
    const char *path = mapped_plugin(20);
    lw_vm *vm = new_vm();
    size_t before = heap.bytes_in_use;
    load(vm, path);
    assert_in_range(heap.bytes_in_use - before, 1, 3999);
    lw_vm_destroy(vm);
}

HOST_FUNCTION(call_plugin)
{
    return lw_call(find(vm, "a.a"), argc, argv, result);
}

static lw_status use_vm(lw_vm *vm)
{
    lw_definition definition = {
        .name = "host.relay", .arguments = "a=.string", .function = call_plugin};
    lw_proc *relay = NULL;
    lw_value *text = lw_value_create(vm);
    lw_value *array = lw_value_create(vm);
    lw_status status = text && array ? lw_set_string(text, long_text) : LW_NO_MEMORY;
    status = status ? status : lw_set_payload(text, long_text, sizeof long_text, NULL);
    status = status ? status : lw_set_class(text, "a.class");
    status = status ? status : load_with_policy(vm, "./a.rxplugin", "a=reentrant");
    status = status ? status : lw_define(vm, &definition, &relay);
    status = status ? status : CALL(relay, array, text);
    status = status ? status : lw_value_copy(text, array);
    for (size_t i = 0; status == LW_OK && i < 10; i++)
        assert_string_equal(lw_get_string(lw_child(text, i)), long_text);
    return status;
}

static lw_status use_new_vm(void)
{
    lw_vm *vm;
    lw_status status = lw_vm_create(NULL, &vm);
    if (status != LW_OK)
        return status;
    status = use_vm(vm);
    lw_vm_destroy(vm);
    return status;
}

TEST(each_allocation_can_fail_with_a_status_and_no_leak)
{
    mapped_plugin(1);
    assert_ok(use_new_vm());
    size_t in_use = heap.bytes_in_use;
    for (size_t nth = 1; heap.failing_request <= heap.requests; nth++) {
        heap.failing_request = heap.requests + nth;
        lw_status status = use_new_vm();
        if (status != LW_OK)
            assert_status(status, LW_NO_MEMORY);
        assert_int_equal(heap.bytes_in_use, in_use);
    }
    heap.failing_request = 0;
}
