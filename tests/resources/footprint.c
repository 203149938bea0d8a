#include "tests/fixture/fixture.h"
#include "tests/resources/errands.h"
#include "tests/resources/heap.h"
#include "tests/resources/ledger.h"

TEST(a_further_vm_loads_20_procedures_in_under_4_kb)
{
    struct mock *mock = new_mock("a", MOCK_V1);
    for (int i = 0; i < 20; i++)
        mock_add(mock, (char[]){(char)('a' + i), '\0'}, note_run, ".string[]", "a=.string,b=1");
    load(main_vm(), mock->path);
    lw_vm *vm = new_vm();
    size_t before = heap.bytes_in_use;
    load(vm, mock->path);
    assert_in_range(heap.bytes_in_use - before, 1, 3999);
    lw_vm_destroy(vm);
}

/* Each has a VM of its own. A rollback is left out, because it goes to the dynamic loader again. */
static void run_errands(void)
{
#define LIST(name) name,
    static errand *const errands[] = {ERRANDS(LIST)};
    for (size_t i = 0; i < COUNT(errands); i++) {
        lw_vm *vm;
        assert_ok(create_errand_vm(&vm));
        if (errands[i] != a_rollback)
            assert_ok(errands[i](vm));
        lw_vm_destroy(vm);
    }
}

static size_t requests_of_the_host_and_plugins(void)
{
    return ledger.requests + count_sessions_made();
}

/* The dynamic loader has its own use for malloc, so the plugins are mapped beforehand. */
TEST(with_a_hosts_allocator_the_library_never_reaches_malloc)
{
    use_ledger();
    prepare_errands();
    run_errands();
    size_t before = heap.requests;
    size_t explained_before = requests_of_the_host_and_plugins();
    run_errands();
    assert_true(heap.requests > before);
    assert_int_equal(heap.requests - before, requests_of_the_host_and_plugins() - explained_before);
}
