#include "tests/fixture/fixture.h"
#include "tests/resources/errands.h"
#include "tests/resources/heap.h"
#include "tests/resources/ledger.h"

#include <unistd.h>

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

/* Each has a VM of its own. Three are left out, because they go to the dynamic loader again. */
static void run_errands(void)
{
#define LIST(name) name,
    static errand *const errands[] = {ERRANDS(LIST)};
    for (size_t i = 0; i < COUNT(errands); i++) {
        lw_vm *vm;
        assert_ok(create_errand_vm(&vm));
        if (errands[i] != a_rollback && errands[i] != named_lanes_and_private_copies &&
            errands[i] != a_c_library)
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

enum { KB = 1024, MANY = 100000 };

static void fill(lw_value *array, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lw_set_int(lw_insert_child(array, lw_child_count(array)), 1);
}

TEST(an_array_takes_under_90_bytes_an_element_and_gives_them_back_as_it_shrinks)
{
    lw_value *array = blank();
    size_t before = heap.bytes_in_use;
    fill(array, MANY);
    assert_in_range(heap.bytes_in_use - before, 1, 90 * MANY);
    while (lw_child_count(array) > 10)
        lw_remove_child(array, 0);
    lw_trim();
    assert_in_range(heap.bytes_in_use - before, 1, 16 * KB);
}

TEST(a_large_array_that_the_host_clears_is_freed_however_often_it_is_refilled)
{
    lw_value *array = blank();
    size_t before = heap.bytes_in_use;
    for (int round = 0; round < 4; round++) {
        fill(array, 3 * (size_t)MANY);
        lw_value_clear(array);
        assert_in_range(heap.bytes_in_use - before, 0, 1100 * KB);
    }
}

HOST_FUNCTION(run_a_queue)
{
    fill(argv[0], 100);
    size_t before = heap.bytes_in_use;
    for (int i = 0; i < MANY; i++) {
        fill(lw_insert_child(argv[0], 100), (size_t)i % 20);
        lw_remove_child(argv[0], 0);
        assert_true(heap.bytes_in_use < before + 256 * (size_t)KB);
    }
    return LW_OK;
}

TEST(a_queue_does_not_grow_in_a_call_or_out_of_one)
{
    assert_ok(run_a_queue(main_vm(), NULL, 1, VALUES(blank()), NULL));
    assert_ok(CALL(define(main_vm(), "a.b", LW_REENTRANT, run_a_queue, "a=.int[]"), NULL, blank()));
}

PROCEDURE(echo_and_count)
{
    RETURNSTR(GETSTRING(ARG0));
    fill(RETURN, lw_get_string_length(ARG0) / 100);
}

static lw_proc *echo;
static lw_value *large, *small, *reply;

/* Gives how much more memory is in use afterwards, with the result cleared. */
static size_t keep_by_large_calls(int calls)
{
    static char text[2048 * KB];
    echo = mock_procedure(MOCK_V1, echo_and_count, "a=.string");
    large = string(memset(text, 'x', sizeof text - 1));
    small = string("x");
    reply = blank();
    size_t before = heap.bytes_in_use;
    while (calls-- > 0)
        assert_ok(CALL(echo, reply, large));
    lw_value_clear(reply);
    return heap.bytes_in_use - before;
}

TEST(one_large_call_leaves_nothing_behind)
{
    assert_in_range(keep_by_large_calls(1), 0, 8 * KB);
}

TEST(repeated_large_calls_allocate_nothing_and_trimming_frees_what_they_kept)
{
    size_t kept = keep_by_large_calls(5);
    for (int i = 0; i < 3; i++)
        assert_ok(CALL(echo, reply, large));
    size_t requests = heap.requests;
    assert_ok(CALL(echo, reply, large));
    assert_int_equal(heap.requests, requests);
    lw_value_clear(reply);
    size_t before = heap.bytes_in_use;
    lw_trim();
    assert_true(before - heap.bytes_in_use + 8 * (size_t)KB >= kept);
}

TEST(small_calls_soon_free_what_large_ones_kept)
{
    size_t kept = keep_by_large_calls(5);
    assert_true(kept > 4096 * (size_t)KB);
    for (size_t goal = heap.bytes_in_use - kept + 1024 * (size_t)KB; heap.bytes_in_use > goal;
         usleep(1000))
        assert_ok(CALL(echo, reply, small));
}

HOST_FUNCTION(do_nothing)
{
    return LW_OK;
}

HOST_FUNCTION(make_large_calls)
{
    keep_by_large_calls(5);
    return LW_OK;
}

TEST(calls_that_pass_only_numbers_free_what_large_nested_ones_kept)
{
    lw_proc *plain = define(main_vm(), "b.plain", LW_REENTRANT, do_nothing, "a=.int");
    lw_value *one = number(1);
    assert_ok(CALL(define(main_vm(), "b.large", LW_REENTRANT, make_large_calls, "a=1"), NULL, one));
    size_t before = heap.bytes_in_use;
    for (int i = 0; i < 10 * MANY; i++)
        assert_ok(CALL(plain, NULL, one));
    assert_true(heap.bytes_in_use + 4096 * (size_t)KB < before);
}

PROCEDURE(complain)
{
    RETURNSIGNAL(SIGNAL_ERROR, GETSTRING(ARG0))
}

TEST(a_long_signals_words_go_with_the_next_short_one)
{
    keep_by_large_calls(0);
    lw_proc *proc = mock_procedure(MOCK_V1, complain, "a=.string");
    size_t before = heap.bytes_in_use;
    assert_signal(CALL(proc, NULL, large), LW_SIGNAL_ERROR);
    assert_signal(CALL(proc, NULL, small), LW_SIGNAL_ERROR);
    assert_in_range(heap.bytes_in_use - before, 0, 8 * KB);
}

HOST_FUNCTION(take_much_scratch)
{
    for (int i = 0; i < 20; i++)
        assert_non_null(lw_scratch(LW_MAX_RESERVE / 10));
    return LW_OK;
}

TEST(what_a_thread_keeps_is_bounded_and_goes_with_a_vm)
{
    lw_vm *vm = new_vm();
    lw_proc *proc = define(vm, "a.b", LW_REENTRANT, take_much_scratch, "");
    size_t before = heap.bytes_in_use;
    for (int i = 0; i < 3; i++)
        assert_ok(lw_call(proc, 0, NULL, NULL));
    assert_in_range(heap.bytes_in_use - before, LW_MAX_RESERVE / 2, LW_MAX_RESERVE + 64 * KB);
    lw_vm_destroy(vm);
    assert_true(heap.bytes_in_use <= before);
}

enum { HOARDERS = 5 };

/* Each thread goes quiet inside the next one's life, so that only one runs at a time. */
static void hoard(void *data)
{
    size_t *left = data;
    lw_vm *vm = new_vm();
    lw_proc *proc = define(vm, "a.b", LW_REENTRANT, take_much_scratch, "");
    for (int i = 0; i < 3; i++)
        assert_ok(lw_call(proc, 0, NULL, NULL));
    if (--*left > 0)
        finish_task(start_task(hoard, left));
    else
        assert_in_range(heap.bytes_in_use, LW_MAX_RESERVE,
                        LW_MAX_ALL_RESERVES + HOARDERS * 1100 * KB);
    lw_vm_destroy(vm);
}

TEST(what_idle_threads_keep_is_bounded_in_all_and_passes_to_later_threads)
{
    for (int round = 0; round < 2; round++)
        finish_task(start_task(hoard, &(size_t){HOARDERS}));
}

static void fill_and_clear(lw_value *array)
{
    fill(array, MANY);
    lw_value_clear(array);
}

static size_t in_use_before;

static void assert_array_was_freed(void)
{
    lw_trim();
    assert_true(heap.bytes_in_use < in_use_before + 64 * (size_t)KB);
}

HOST_FUNCTION(use_an_array)
{
    fill_and_clear(argv[0]);
    return LW_OK;
}

TEST(holding_the_lane_keeps_no_removed_children)
{
    lw_proc *proc = define(main_vm(), "a.b", LW_REENTRANT, use_an_array, "a=.int[]");
    in_use_before = heap.bytes_in_use;
    assert_ok(lw_lane_hold());
    fill_and_clear(blank());
    assert_array_was_freed();
    assert_ok(CALL(proc, NULL, blank()));
    assert_array_was_freed();
    assert_ok(lw_lane_release());
}

HOST_FUNCTION(use_arrays_while_suspended)
{
    lw_suspension *calls;
    assert_ok(lw_suspend(0, &calls));
    lw_vm *other = new_vm();
    fill_and_clear(lw_value_create(other));
    lw_vm_destroy(other);
    assert_array_was_freed();
    fill_and_clear(argv[0]);
    size_t with_spares = heap.bytes_in_use;
    assert_true(with_spares > in_use_before + MANY * sizeof(int64_t));

    /* They are kept even when another VM has used them since. */
    other = new_vm();
    fill_and_clear(lw_value_create(other));
    lw_vm_destroy(other);
    assert_true(heap.bytes_in_use + 1024 * (size_t)KB > with_spares);
    return lw_resume(calls);
}

TEST(a_suspended_call_keeps_only_its_own_vms_removed_children_and_only_until_it_ends)
{
    lw_proc *proc = define(main_vm(), "a.b", LW_REENTRANT, use_arrays_while_suspended, "a=.int[]");
    in_use_before = heap.bytes_in_use;
    assert_ok(CALL(proc, NULL, blank()));
    assert_array_was_freed();
}

static void write_long_text(void *value)
{
    SETSTRING(value, "more than the value itself has room for");
}

PROCEDURE(leave_it_to_a_worker)
{
    finish_task(start_task(write_long_text, RETURN));
}

static void call_once(void *proc)
{
    assert_ok(lw_call(proc, 0, NULL, NULL));
}

TEST(a_thread_frees_the_room_that_a_plugins_worker_gave_its_result)
{
    lw_proc *proc = mock_procedure(MOCK_V1, leave_it_to_a_worker, "");
    finish_task(start_task(call_once, proc));
    size_t before = heap.bytes_in_use;
    finish_task(start_task(call_once, proc));
    assert_int_equal(heap.bytes_in_use, before);
}
