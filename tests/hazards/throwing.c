/* A C++ exception needs no call of lw_unwind_to. */
#include "tests/fixture/fixture.h"
#include "tests/hazards/exceptions.h"

static const char *const *chain;

static void go_deeper(void)
{
    if (!*chain)
        throw_exception();
    lw_call(find(main_vm(), *chain++), 0, NULL, NULL);
    fail_msg("the call returned");
}

PROCEDURE(descend)
{
    RETURNSTR("a result that is never delivered, and is too long to be kept inside a value");
    go_deeper();
}

PROCEDURE(return_nothing)
{
}

TEST(an_exception_leaves_each_session_and_the_lane)
{
    struct mock *a = new_mock("a", MOCK_V2);
    struct mock *b = new_mock("b", MOCK_V2);
    mock_add(a, "session", descend, "", "");
    mock_add(a, "legacy", descend, "", "");
    mock_add(b, "session", descend, "", "");
    mock_add(b, "reentrant", return_nothing, "", "");
    load(main_vm(), a->path);
    load(main_vm(), b->path);
    take_journal();

    chain = (const char *[]){"a.session", "a.legacy", "b.session", "a.session", NULL};
    assert_true(catch_exception(go_deeper));
    assert_journal("a.enter(1) b.enter(1) a.enter(1) a.leave(1) b.leave(0) a.leave(0)");
    assert_int_equal(lw_unwind_mark(), 0);
    assert_lane_free();
    lw_value *result = string("old");
    assert_ok(lw_call(find(main_vm(), "b.reentrant"), 0, NULL, result));
    assert_string_equal(lw_get_string(result), "");
}

static const char *throwing_event;

static void throw_once(const char *event)
{
    if (throwing_event && strcmp(event, throwing_event) == 0) {
        throwing_event = NULL;
        throw_exception();
    }
}

static void load_a(void)
{
    load(main_vm(), "./a.rxplugin");
}

static void load_a_elsewhere(RXPA_UNUSED void *argument)
{
    lw_vm *vm = new_vm();
    load(vm, "./a.rxplugin");
    find(vm, "a.run");
    lw_vm_destroy(vm);
}

static void throw_while_loading(enum mock_kind kind, const char *event)
{
    struct mock *mock = new_mock("a", kind);
    mock_add(mock, "run", note_run, "", "");
    mock->observe = throw_once;
    throwing_event = event;
    assert_true(catch_exception(load_a));
    assert_absent("a.run");
    assert_lane_free();
    finish_task(start_task(load_a_elsewhere, NULL));
}

TEST(an_exception_from_an_initialiser_leaves_nothing_locked)
{
    throw_while_loading(MOCK_UNMARKED, "init");
}

TEST(an_exception_from_a_factory_leaves_nothing_locked)
{
    throw_while_loading(MOCK_V2, "create");
}

static void throw_from_finalizer(RXPA_UNUSED void *value)
{
    note("finalize");
    throw_exception();
}

static void replace_a_result(void)
{
    static const lw_payload_hooks hooks = {"throwing", NULL, throw_from_finalizer};
    lw_value *result = blank();
    assert_ok(lw_set_payload(result, "a", 1, &hooks));
    lw_call(mock_procedure(MOCK_V1, return_nothing, ""), 0, NULL, result);
}

TEST(an_exception_from_a_finaliser_leaves_the_call_that_ran_it)
{
    for (int i = 0; i < 2; i++) {
        assert_true(catch_exception(replace_a_result));
        assert_int_equal(lw_unwind_mark(), 0);
        assert_journal("finalize");
    }
    assert_lane_free();
}
