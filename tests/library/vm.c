#include "tests/fixture/fixture.h"

TEST(a_new_vm_has_no_error)
{
    assert_string_equal(lw_vm_error(main_vm()), "");
    assert_int_equal(lw_vm_signal(main_vm()), 0);
    assert_string_equal(lw_vm_signal_detail(main_vm()), "");
    assert_null(lw_vm_data(main_vm()));
}

TEST(options_carry_the_hosts_data_with_either_size)
{
    size_t sizes[] = {0, sizeof(lw_vm_options)};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        lw_vm *vm;
        assert_ok(lw_vm_create(&(lw_vm_options){.size = sizes[i], .data = sizes}, &vm));
        assert_ptr_equal(lw_vm_data(vm), sizes);
        lw_vm_destroy(vm);
    }
}

TEST(missing_parameters_are_refused)
{
    assert_status(lw_vm_create(NULL, NULL), LW_INVALID);
    assert_status(lw_load(NULL, PLUGIN("sums"), NULL, NULL), LW_INVALID);
    assert_status(lw_load(main_vm(), NULL, NULL, NULL), LW_INVALID);
    assert_status(lw_load_all(main_vm(), 1, NULL, NULL, NULL), LW_INVALID);
    assert_status(lw_unload(NULL), LW_INVALID);
    assert_status(lw_call(NULL, 0, NULL, NULL), LW_INVALID);
    assert_status(lw_define(main_vm(), NULL, NULL), LW_INVALID);
    assert_status(lw_gate_create(NULL, NULL), LW_INVALID);
    assert_null(lw_find(main_vm(), NULL));
}

TEST(a_struct_smaller_than_its_first_version_is_refused)
{
    lw_vm *vm;
    lw_gate *gate;
    assert_status(lw_vm_create(&(lw_vm_options){.size = 1}, &vm), LW_INVALID);
    assert_status(lw_gate_create(&(lw_gate_options){.size = 1}, &gate), LW_INVALID);
    assert_status(lw_load(main_vm(), PLUGIN("sums"), &(lw_load_options){.size = 1}, NULL),
                  LW_INVALID);
}

TEST(an_error_lasts_until_the_next_failure)
{
    assert_absent("first.absent");
    load(main_vm(), PLUGIN("sums"));
    assert_error_has("first.absent");
    assert_absent("second.absent");
    assert_error_has("second.absent");
}

TEST(every_status_has_its_name_and_text)
{
    assert_int_equal(LW_OK, 0);
#define CHECK(status, text)                                                                        \
    assert_string_equal(lw_status_name(status), #status);                                          \
    assert_string_equal(lw_status_text(status), text);
    LW_STATUSES(CHECK)
    assert_non_null(lw_status_name((lw_status)1000));
    assert_non_null(lw_status_text((lw_status)1000));
}

HOST_FUNCTION(destroy_own_vm)
{
    lw_vm_destroy(vm);
    lw_set_int(result, 7);
    return LW_OK;
}

TEST(a_vm_is_not_destroyed_from_inside_its_own_call)
{
    define(main_vm(), "host.destroy", LW_REENTRANT, destroy_own_vm, NULL);
    assert_int_equal(call_for_int(main_vm(), "host.destroy"), 7);
    assert_string_not_equal(lw_vm_error(main_vm()), "");
}

static void count_many(void *vm)
{
    for (int i = 0; i < 5000; i++)
        call_for_int(vm, "racy.next");
}

TEST(a_vm_moves_between_threads)
{
    load(main_vm(), PLUGIN("racy"));
    for (int move = 0; move < 3; move++) {
        count_many(main_vm());
        finish_task(start_task(count_many, main_vm()));
    }
    assert_int_equal(call_for_int(main_vm(), "racy.next"), 30001);
}

PROCEDURE(stay)
{
    stop_at_checkpoint();
}

static void call_procedure(void *proc)
{
    assert_ok(lw_call(proc, 0, NULL, NULL));
}

TEST(a_debug_build_refuses_a_second_thread_in_a_vm)
{
#ifdef NDEBUG
    skip();
#endif
    lw_proc *second = mock_procedure(MOCK_V1, note_run, "");
    struct task *first = start_task(call_procedure, mock_procedure(MOCK_V1, stay, ""));
    await_checkpoint();
    assert_status(lw_call(second, 0, NULL, NULL), LW_MISUSE);
    assert_status(lw_load(main_vm(), PLUGIN("sums"), NULL, NULL), LW_MISUSE);
    release_checkpoint();
    finish_task(first);
    assert_journal("");
    assert_ok(lw_call(second, 0, NULL, NULL));
}
