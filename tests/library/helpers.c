/* The helper table's value slots, as a plugin sees them. */
#include "tests/fixture/fixture.h"

#define assert_slot(name, index)                                                                   \
    assert_int_equal(offsetof(rxpa_helpers, name), (index) * sizeof(void (*)(void)));              \
    assert_true(mock_helpers.name != NULL)

TEST(all_23_slots_are_filled_in_the_abis_order)
{
    mock_procedure(MOCK_UNMARKED, note_run, "");
    assert_slot(addfunc, 0);
    assert_slot(addclass, 1);
    assert_slot(addinterface, 2);
    assert_slot(addimplements, 3);
    assert_slot(addmember, 4);
    assert_slot(getstring, 5);
    assert_slot(setstring, 6);
    assert_slot(setint, 7);
    assert_slot(getint, 8);
    assert_slot(setfloat, 9);
    assert_slot(getfloat, 10);
    assert_slot(setnativepayload, 11);
    assert_slot(getnativepayload, 12);
    assert_slot(getnumattrs, 13);
    assert_slot(setnumattrs, 14);
    assert_slot(getattr, 15);
    assert_slot(insertattr, 16);
    assert_slot(removeattr, 17);
    assert_slot(swapattrs, 18);
    assert_slot(setsayexit, 19);
    assert_slot(resetsayexit, 20);
    assert_slot(isinitialized, 21);
    assert_slot(callmethod, 22);
}

/* A test whose body runs as a procedure, with a blank ARG0. */
#define PLUGIN_TEST(name)                                                                          \
    PROCEDURE(in_plugin_##name);                                                                   \
    TEST(name)                                                                                     \
    {                                                                                              \
        assert_ok(CALL(mock_procedure(MOCK_V1, in_plugin_##name, "a=.object"), NULL, blank()));    \
    }                                                                                              \
    PROCEDURE(in_plugin_##name)

PLUGIN_TEST(each_part_is_independent)
{
    size_t length;
    assert_int_equal(SETNATIVEPAYLOAD(ARG0, "a\0b", 3, NULL, 0), 0);
    SETNUMATTRS(ARG0, 2);
    SETINT(ARG0, INT64_MAX);
    SETFLOAT(ARG0, -0.5);
    SETSTRING(ARG0, "7");
    assert_int_equal(GETINT(ARG0), INT64_MAX);
    assert_true(GETFLOAT(ARG0) == -0.5);
    assert_string_equal(GETSTRING(ARG0), "7");
    assert_int_equal(GETNUMATTRS(ARG0), 2);
    assert_memory_equal(GETNATIVEPAYLOAD(ARG0, &length, NULL, NULL), "a\0b", 3);
    assert_int_equal(length, 3);
    assert_int_equal(ISINITIALIZED(ARG0), 1);
}

PLUGIN_TEST(a_null_handle_is_harmless)
{
    size_t length = 1;
    SETINT(NULL, 1);
    SETFLOAT(NULL, 1);
    SETSTRING(NULL, "a");
    SETNUMATTRS(NULL, 1);
    REMOVEATTR(NULL, 0);
    SWAPATTRS(NULL, 0, 1);
    assert_int_equal(SETNATIVEPAYLOAD(NULL, "a", 1, NULL, 0), -1);
    assert_null(GETNATIVEPAYLOAD(NULL, &length, NULL, NULL));
    assert_int_equal(length, 0);
    assert_int_equal(GETINT(NULL), 0);
    assert_true(GETFLOAT(NULL) == 0);
    assert_string_equal(GETSTRING(NULL), "");
    assert_int_equal(GETNUMATTRS(NULL), 0);
    assert_null(GETATTR(NULL, 0));
    assert_null(INSERTATTR(NULL, 0));
    assert_int_equal(ISINITIALIZED(NULL), 0);
}

PLUGIN_TEST(getstring_gives_a_fresh_writable_copy)
{
    SETSTRING(ARG0, "one two");
    char *first = GETSTRING(ARG0);
    assert_string_equal(strtok(first, " "), "one");
    assert_string_equal(GETSTRING(ARG0), "one two");
    SETSTRING(ARG0, "changed");
    assert_string_equal(first, "one");
}

PLUGIN_TEST(every_copy_lasts_until_the_procedure_returns)
{
    enum { COPIES = 300, STEP = 53 };
    static char text[COPIES * STEP + 1];
    char *copies[COPIES];
    for (size_t i = 0; i < COPIES; i++) {
        memset(text, 'a' + (int)(i % 26), i * STEP);
        SETSTRING(ARG0, text);
        copies[i] = GETSTRING(ARG0);
    }
    for (size_t i = 0; i < COPIES; i++) {
        assert_int_equal(strlen(copies[i]), i * STEP);
        assert_int_equal(strspn(copies[i], (char[]){(char)('a' + i % 26), 0}), i * STEP);
    }
}

PROCEDURE(read_inner)
{
    assert_string_equal(GETSTRING(ARG0), "inner text");
}

PLUGIN_TEST(a_copy_survives_a_nested_call)
{
    SETSTRING(ARG0, "outer");
    char *before = GETSTRING(ARG0);
    assert_ok(CALL(mock_procedure(MOCK_V1, read_inner, "a=.string"), NULL, string("inner text")));
    SETSTRING(ARG0, "later");
    assert_string_equal(GETSTRING(ARG0), "later");
    assert_string_equal(before, "outer");
}

PLUGIN_TEST(setstring_copies_up_to_the_first_nul)
{
    char text[] = "ab\0cd";
    SETSTRING(ARG0, text);
    text[0] = 'x';
    assert_string_equal(lw_get_string(ARG0), "ab");
    assert_int_equal(lw_get_string_length(ARG0), 2);
}

PLUGIN_TEST(a_payload_keeps_its_ops_and_flags)
{
    static const rxpa_native_payload_ops ops = {"point", NULL, NULL};
    char bytes[] = "xy";
    assert_int_equal(SETNATIVEPAYLOAD(ARG0, bytes, 2, &ops, RXVM_NATIVE_PAYLOAD_FLAG_BITCOPY_SAFE),
                     0);
    bytes[0] = '!';
    const rxpa_native_payload_ops *found;
    unsigned flags;
    assert_memory_equal(GETNATIVEPAYLOAD(ARG0, NULL, &found, &flags), "xy", 2);
    assert_ptr_equal(found, &ops);
    assert_int_equal(flags, 1);
    assert_memory_equal(lw_get_payload(ARG0, NULL, NULL), "xy", 2);
}

static const char *digits_of_children(void *parent)
{
    static char digits[10];
    rxinteger count = GETNUMATTRS(parent);
    for (rxinteger i = 0; i < count; i++)
        digits[i] = (char)('0' + GETINT(GETATTR(parent, i)));
    digits[count] = '\0';
    return digits;
}

PLUGIN_TEST(children_count_from_zero)
{
    SETINT(INSERTATTR(ARG0, 0), 1);
    SETINT(INSERTATTR(ARG0, 1), 3);
    SETINT(INSERTATTR(ARG0, 1), 2);
    assert_string_equal(digits_of_children(ARG0), "123");
    SWAPATTRS(ARG0, 0, 2);
    assert_string_equal(digits_of_children(ARG0), "321");
    REMOVEATTR(ARG0, 1);
    assert_string_equal(digits_of_children(ARG0), "31");
    SETNUMATTRS(ARG0, 1);
    SETNUMATTRS(ARG0, 3);
    assert_string_equal(digits_of_children(ARG0), "300");
}

PLUGIN_TEST(a_bad_index_changes_nothing)
{
    SETINT(INSERTATTR(ARG0, 0), 1);
    SETINT(INSERTATTR(ARG0, 1), 2);
    assert_null(GETATTR(ARG0, 2));
    REMOVEATTR(ARG0, 2);
    rxinteger bad[] = {-1, 3, INT64_MIN, INT64_MAX, (rxinteger)1 << 32};
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_null(GETATTR(ARG0, bad[i]));
        assert_null(INSERTATTR(ARG0, bad[i]));
        REMOVEATTR(ARG0, bad[i]);
        SWAPATTRS(ARG0, 1, bad[i]);
        SWAPATTRS(ARG0, bad[i], 1);
        assert_string_equal(digits_of_children(ARG0), "12");
    }
}

PLUGIN_TEST(a_child_handle_survives_growth_and_moves)
{
    void *child = INSERTATTR(ARG0, 0);
    SETNUMATTRS(ARG0, 10000);
    INSERTATTR(ARG0, 0);
    SWAPATTRS(ARG0, 1, 9000);
    SETINT(child, 8);
    assert_int_equal(GETINT(GETATTR(ARG0, 9000)), 8);
}
