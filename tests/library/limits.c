#include "tests/fixture/fixture.h"

#include <sys/mman.h>

static lw_proc *recursive;
static int depth;

PROCEDURE(recurse)
{
    depth++;
    lw_status status = lw_call(recursive, 0, NULL, NULL);
    assert_status(status, lw_unwind_mark() == LW_MAX_NESTING ? LW_NESTING_LIMIT : LW_OK);
}

TEST(calls_of_each_policy_nest_to_the_limit_and_no_further)
{
    const enum mock_kind kinds[] = {MOCK_UNMARKED, MOCK_V1, MOCK_V2};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        depth = 0;
        recursive = mock_procedure(kinds[i], recurse, "");
        assert_ok(lw_call(recursive, 0, NULL, NULL));
        assert_int_equal(depth, LW_MAX_NESTING);
        assert_error_has(LW_QUOTE(LW_MAX_NESTING));
        assert_lane_free();
    }
}

TEST(gates_nest_to_the_limit_and_no_further)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(NULL, &gate));
    for (int i = 0; i < LW_MAX_NESTING; i++)
        assert_ok(lw_gate_enter(gate));
    assert_status(lw_gate_enter(gate), LW_NESTING_LIMIT);
    for (int i = 0; i < LW_MAX_NESTING; i++)
        assert_ok(lw_gate_leave(gate));
    assert_lane_free();
    lw_gate_destroy(gate);
}

/* Gives the deepest of the new children. */
static lw_value *deepen(lw_value *value, int levels)
{
    while (levels-- > 0)
        value = lw_insert_child(value, 0);
    assert_non_null(value);
    return value;
}

TEST(values_nest_to_the_limit_and_no_further)
{
    lw_value *root = blank();
    lw_value *deepest = deepen(root, LW_MAX_VALUE_DEPTH);
    assert_null(lw_insert_child(deepest, 0));
    assert_status(lw_set_child_count(deepest, 1), LW_DEPTH_LIMIT);
    assert_error_has(LW_QUOTE(LW_MAX_VALUE_DEPTH));
    assert_int_equal(lw_child_count(deepest), 0);
    assert_ok(lw_value_copy(blank(), root));
}

TEST(a_copy_cannot_pass_the_depth_limit)
{
    lw_value *deep = blank();
    lw_value *child = deepen(blank(), 1);
    deepen(deep, LW_MAX_VALUE_DEPTH);
    lw_set_int(child, 7);
    assert_status(lw_value_copy(child, deep), LW_DEPTH_LIMIT);
    assert_int_equal(lw_get_int(child), 7);
    assert_int_equal(lw_child_count(child), 0);
    assert_ok(lw_value_copy(child, lw_child(deep, 0)));
}

PROCEDURE(return_two_levels)
{
    INSERTATTR(INSERTATTR(RETURN, 0), 0);
}

TEST(a_result_cannot_pass_the_depth_limit)
{
    lw_proc *proc = mock_procedure(MOCK_V1, return_two_levels, "");
    lw_value *roomy = deepen(blank(), LW_MAX_VALUE_DEPTH - 2);
    lw_value *cramped = deepen(blank(), LW_MAX_VALUE_DEPTH - 1);
    assert_status(lw_call(proc, 0, NULL, cramped), LW_DEPTH_LIMIT);
    assert_int_equal(lw_child_count(cramped), 0);
    assert_ok(lw_call(proc, 0, NULL, roomy));
    assert_null(lw_insert_child(lw_child(lw_child(roomy, 0), 0), 0));
}

PROCEDURE(deepen_without_end)
{
    for (void *value = RETURN; value;)
        value = INSERTATTR(value, 0);
}

TEST(a_plugin_that_passes_the_depth_limit_fails_its_call)
{
    assert_status(lw_call(mock_procedure(MOCK_V1, deepen_without_end, ""), 0, NULL, blank()),
                  LW_DEPTH_LIMIT);
}

static const size_t too_long = (size_t)LW_MAX_BYTES + 1;

static const char *too_many_bytes(void)
{
    void *bytes = mmap(NULL, too_long, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(bytes != MAP_FAILED);
    return bytes;
}

TEST(too_many_bytes_change_nothing)
{
    lw_value *value = string("kept");
    assert_ok(lw_set_payload(value, "kept", 5, NULL));
    assert_status(lw_set_string_n(value, too_many_bytes(), too_long), LW_SIZE_LIMIT);
    assert_status(lw_set_payload(value, too_many_bytes(), too_long, NULL), LW_SIZE_LIMIT);
    assert_error_has(LW_QUOTE(LW_MAX_BYTES));
    assert_string_equal(lw_get_string(value), "kept");
    assert_string_equal(lw_get_payload(value, NULL, NULL), "kept");
}

PROCEDURE(return_too_many_bytes)
{
    SETNATIVEPAYLOAD(RETURN, "kept", 5, NULL, 0);
    assert_int_equal(SETNATIVEPAYLOAD(RETURN, too_many_bytes(), too_long, NULL, 0), -1);
}

TEST(a_plugin_that_passes_the_size_limit_is_told)
{
    lw_value *result = blank();
    assert_ok(lw_call(mock_procedure(MOCK_V1, return_too_many_bytes, ""), 0, NULL, result));
    assert_string_equal(lw_get_payload(result, NULL, NULL), "kept");
}

TEST(too_many_children_change_nothing)
{
    lw_value *value = blank();
    assert_ok(lw_set_child_count(value, 2));
    assert_status(lw_set_child_count(value, LW_MAX_CHILDREN + 1), LW_COUNT_LIMIT);
    assert_status(lw_set_child_count(value, SIZE_MAX), LW_COUNT_LIMIT);
    assert_int_equal(lw_child_count(value), 2);
}

PROCEDURE(resize)
{
    SETNUMATTRS(ARG0, GETINT(ARG0));
}

TEST(a_plugin_that_asks_for_an_impossible_count_fails_that_call_alone)
{
    lw_proc *proc = mock_procedure(MOCK_V1, resize, "count=.int");
    assert_status(CALL(proc, NULL, number(-1)), LW_COUNT_LIMIT);
    assert_status(CALL(proc, NULL, number(INT64_MAX)), LW_COUNT_LIMIT);
    assert_ok(CALL(proc, NULL, number(100000)));
}
