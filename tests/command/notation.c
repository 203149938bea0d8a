#include "stress/calls/notation.h"
#include "stress/calls/digest.h"
#include "stress/text/text.h"
#include "tests/runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3000 };

typedef struct example {
    lw_kind kind;
    unsigned dimensions;
    const char *text;
    const char *expected;
} example;

static lw_value *new_value(void)
{
    static lw_vm *vm;
    if (!vm)
        assert_int_equal(lw_vm_create(NULL, &vm), LW_OK);
    return lw_value_create(vm);
}

static lw_type type_of(example each)
{
    return (lw_type){.kind = each.kind, .dimensions = each.dimensions};
}

TEST(good_text_is_read)
{
    const example examples[] = {
        {LW_KIND_INT, 0, "+007", "7"},
        {LW_KIND_INT, 0, "9223372036854775807", "9223372036854775807"},
        {LW_KIND_FLOAT, 0, "0.30000000000000004", "0.30000000000000004"},
        {LW_KIND_FLOAT, 0, "-0", "-0"},
        {LW_KIND_FLOAT, 0, "1e300", "1e+300"},
        {LW_KIND_BOOLEAN, 1, "[true, false, 1]", "[1, 0, 1]"},
        {LW_KIND_DECIMAL, 0, "-1.50E+400", "\"-1.50E+400\""},
        {LW_KIND_STRING, 0, "[\\n]", "\"[\\\\n]\""},
        {LW_KIND_STRING, 1, " [ a b ,\"\", \"],\\x00\" ] ", "[\"a b\", \"\", \"],\\x00\"]"},
        {LW_KIND_BINARY, 1, "[0A, \"\"]", "[0a, \"\"]"},
        {LW_KIND_OBJECT, 0, "", "\"\""},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        lw_value *value = new_value();
        problem why;
        assert_true(value_parse(value, type_of(examples[i]), examples[i].text, &why));
        char *literal = value_literal(value, type_of(examples[i]));
        assert_string_equal(literal, examples[i].expected);
        free(literal);
    }
}

TEST(bad_text_is_refused_with_the_cause)
{
    const example examples[] = {
        {LW_KIND_INT, 0, "", "not an integer"},
        {LW_KIND_INT, 0, " 1", "not an integer"},
        {LW_KIND_INT, 0, "1.0", "not an integer"},
        {LW_KIND_INT, 0, "0x10", "not an integer"},
        {LW_KIND_INT, 0, "-9223372036854775809", "64-bit"},
        {LW_KIND_FLOAT, 0, "", "not a number"},
        {LW_KIND_FLOAT, 0, "1,5", "not a number"},
        {LW_KIND_FLOAT, 0, "1e999", "range"},
        {LW_KIND_FLOAT, 0, "1e-999", "range"},
        {LW_KIND_BOOLEAN, 0, "2", "true or false"},
        {LW_KIND_DECIMAL, 0, ".", "decimal"},
        {LW_KIND_DECIMAL, 0, "1e", "decimal"},
        {LW_KIND_BINARY, 0, "abc", "pairs"},
        {LW_KIND_BINARY, 0, "zz", "hex"},
        {LW_KIND_OBJECT, 0, "x", "object"},
        {LW_KIND_STRING, 1, "a", "expected an array"},
        {LW_KIND_STRING, 1, "[a", "the text ends"},
        {LW_KIND_STRING, 1, "[a,]", "expected an element"},
        {LW_KIND_STRING, 1, "[[a]]", "expected an element"},
        {LW_KIND_STRING, 1, "[a] b", "nothing more"},
        {LW_KIND_STRING, 1, "[\"a]", "closing quote"},
        {LW_KIND_STRING, 1, "[\"\\x4\"]", "\\xNN"},
        {LW_KIND_STRING, 1, "[\"\\", "\\xNN"},
        {LW_KIND_INT, 1, "[\"1\\x002\"]", "NUL"},
        {LW_KIND_INT, 2, "[1]", "expected an array"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        problem why;
        assert_false(value_parse(new_value(), type_of(examples[i]), examples[i].text, &why));
        assert_contains(why.text, examples[i].expected);
    }
}

static void fill_at_random(lw_value *value, lw_type type, unsigned *seed)
{
    union {
        unsigned char bytes[8];
        int64_t whole;
        double real;
    } random;
    for (size_t i = 0; i < sizeof random.bytes; i++)
        random.bytes[i] = (unsigned char)rand_r(seed);
    size_t length = (size_t)rand_r(seed) % (sizeof random.bytes + 1);

    if (type.dimensions) {
        lw_set_child_count(value, length / 2);
        for (size_t i = 0; i < length / 2; i++)
            fill_at_random(lw_child(value, i), element_type(type), seed);
    } else if (type.kind == LW_KIND_INT) {
        lw_set_int(value, random.whole);
    } else if (type.kind == LW_KIND_FLOAT) {
        lw_set_float(value, isnan(random.real) ? INFINITY : random.real);
    } else if (type.kind == LW_KIND_STRING) {
        lw_set_string_n(value, (const char *)random.bytes, length);
    } else {
        lw_set_payload(value, random.bytes, length, NULL);
    }
}

static lw_type random_array_type(unsigned *seed)
{
    static const lw_kind kinds[] = {LW_KIND_INT, LW_KIND_FLOAT, LW_KIND_STRING, LW_KIND_BINARY};
    lw_kind kind = kinds[rand_r(seed) % 4];
    return (lw_type){.kind = kind, .dimensions = 1 + (unsigned)rand_r(seed) % 3};
}

TEST(any_array_reads_back_from_its_literal_and_from_no_prefix_of_it)
{
    unsigned seed = 3;
    lw_value *original = new_value();
    lw_value *copy = new_value();
    for (int round = 0; round < ROUNDS; round++) {
        lw_type type = random_array_type(&seed);
        lw_value_clear(original);
        lw_value_clear(copy);
        fill_at_random(original, type, &seed);
        char *literal = value_literal(original, type);
        problem why;
        assert_true(value_parse(copy, type, literal, &why));
        assert_int_equal(digest_value(0, copy), digest_value(0, original));

        literal[(size_t)rand_r(&seed) % strlen(literal)] = '\0';
        lw_value_clear(copy);
        assert_false(value_parse(copy, type, literal, &why));
        free(literal);
    }
}

TEST(the_digest_tells_every_slot_and_shape_apart)
{
    enum { COUNT = 10 };
    lw_value *values[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = new_value();
    lw_set_int(values[1], 1);
    lw_set_float(values[2], -0.0);
    lw_set_string(values[3], "a");
    lw_set_string_n(values[4], "a", 2);
    lw_set_payload(values[5], "a", 1, NULL);
    lw_set_class(values[6], "a.b");
    lw_set_child_count(values[7], 2);
    lw_insert_child(lw_insert_child(values[8], 0), 0);
    lw_set_int(lw_insert_child(values[9], 0), 1);
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(digest_value(0, values[i]), digest_value(0, values[j]));
}

static void assert_written(const char *bytes, text_style style, const char *expected, size_t width)
{
    char text[64] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_int_equal(text_write(stream, bytes, strlen(bytes), style), width);
    fclose(stream);
    assert_string_equal(text, expected);
}

TEST(only_printable_utf8_is_left_unescaped)
{
    assert_written("é漢\\", TEXT_LINE, "é漢\\", 4);
    assert_written("\n\x7f", TEXT_LINE, "\\n\\x7f", 6);
    assert_written("\xc2\x9b", TEXT_LINE, "\\xc2\\x9b", 8);
    assert_written((char[]){'\xe2', '\x80', '\xae', 0}, TEXT_LINE, "\\xe2\\x80\\xae", 12);
    assert_written("\xc0\xaf\xe6", TEXT_LINE, "\\xc0\\xaf\\xe6", 12);
    assert_written("\xed\xa0\x80", TEXT_UNICODE, "\uFFFD\uFFFD\uFFFD", 3);
    assert_written("\xf4\x90\x80\x80", TEXT_UNICODE, "\uFFFD\uFFFD\uFFFD\uFFFD", 4);
}
