#include "tests/fixture/fixture.h"

static jmp_buf handler;

/* The calls still to make, each from inside the one before; the last one jumps. */
static const char *const *chain;

static void go_deeper(void)
{
    if (!*chain)
        longjmp(handler, 1);
    lw_call(find(main_vm(), *chain++), 0, NULL, NULL);
    fail_msg("the call returned: %s", lw_vm_error(main_vm()));
}

PROCEDURE(descend)
{
    static char text[10000];
    memset(text, 'x', sizeof text - 1);
    RETURNSTR(text);
    SETSTRING(SIGNAL, GETSTRING(RETURN));
    SETINT(ARG0, 0);
    go_deeper();
}

static void jump_out_of(const char *const *names)
{
    lw_mark mark = lw_unwind_mark();
    chain = names;
    if (setjmp(handler) == 0)
        go_deeper();
    note("caught");
    lw_unwind_to(mark);
    assert_int_equal(lw_unwind_mark(), mark);
}

#define JUMP_OUT_OF(...) jump_out_of((const char *[]){__VA_ARGS__, NULL})

static void finalize(RXPA_UNUSED void *value)
{
    note("finalize");
}

PROCEDURE(descend_with_payloads)
{
    static const rxpa_native_payload_ops ops = {"noted", NULL, finalize};
    SETNATIVEPAYLOAD(RETURN, "a", 1, &ops, 0);
    SETNATIVEPAYLOAD(RETURN, "b", 1, &ops, 0);
    go_deeper();
}

PROCEDURE(catch_jump)
{
    RETURNSTR("kept");
    char *copy = GETSTRING(RETURN);
    JUMP_OUT_OF("a.session", "b.legacy");
    assert_string_equal(GETSTRING(SIGNAL), "");
    assert_string_equal(copy, "kept");
    assert_lane_held();
}

static lw_plugin *load_chain(const char *name)
{
    struct mock *mock = new_mock(name, MOCK_V2);
    mock_add(mock, "legacy", descend, "", "a='default'");
    mock_add(mock, "reentrant", descend, "", "a='default'");
    mock_add(mock, "session", descend, "", "a='default'");
    mock_add(mock, "payloads", descend_with_payloads, "", "");
    mock_add(mock, "catch_legacy", catch_jump, "", "");
    lw_plugin *plugin = load(main_vm(), mock->path);
    take_journal();
    return plugin;
}

TEST(sessions_get_their_cookies_innermost_first_and_the_lane_is_freed)
{
    load_chain("a");
    load_chain("b");
    JUMP_OUT_OF("a.legacy", "a.session", "b.reentrant", "b.session", "b.legacy", "a.session");
    assert_journal("a.enter(1) b.enter(1) a.enter(1) caught a.leave(1) b.leave(0) a.leave(0)");
    assert_lane_free();
}

TEST(a_call_that_catches_keeps_its_lane_its_strings_and_its_result)
{
    load_chain("a");
    load_chain("b");
    lw_value *result = blank();
    assert_ok(lw_call(find(main_vm(), "a.catch_legacy"), 0, NULL, result));
    assert_string_equal(lw_get_string(result), "kept");
    assert_journal("a.enter(1) caught a.leave(0)");
    assert_lane_free();
}

TEST(an_abandoned_result_and_the_finalisers_put_off_are_finalised)
{
    load_chain("a");
    JUMP_OUT_OF("a.payloads");
    assert_journal("a.enter(1) caught a.leave(0) finalize finalize");
}

TEST(the_vm_is_as_good_as_new_after_many_jumps)
{
    lw_plugin *plugin = load_chain("a");
    for (int i = 0; i < 2 * LW_MAX_NESTING; i++) {
        JUMP_OUT_OF("a.legacy", "a.session");
        take_journal();
    }
    assert_ok(lw_call(mock_procedure(MOCK_V1, note_run, ""), 0, NULL, NULL));
    assert_ok(lw_unload(plugin));
    assert_journal("ran a.destroy(1)");
}

TEST(gates_are_left_down_to_the_mark_and_no_further)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(NULL, &gate));
    lw_unwind_to(lw_unwind_mark());
    assert_ok(lw_gate_enter(gate));
    lw_mark inside = lw_unwind_mark();
    assert_ok(lw_gate_enter(gate));
    lw_mark deeper = lw_unwind_mark();
    lw_unwind_to(inside);
    lw_unwind_to(deeper);
    assert_int_equal(lw_unwind_mark(), inside);
    assert_lane_held();
    lw_unwind_to(0);
    assert_lane_free();
    lw_gate_destroy(gate);
}
