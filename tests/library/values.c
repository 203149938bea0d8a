#include "tests/fixture/fixture.h"

#include <sys/wait.h>
#include <unistd.h>

static void assert_blank(const lw_value *value)
{
    size_t length = 1;
    assert_int_equal(lw_get_int(value), 0);
    assert_true(lw_get_float(value) == 0);
    assert_string_equal(lw_get_string(value), "");
    assert_int_equal(lw_get_string_length(value), 0);
    assert_null(lw_get_payload(value, &length, NULL));
    assert_int_equal(length, 0);
    assert_int_equal(lw_child_count(value), 0);
    assert_string_equal(lw_get_class(value), "");
}

static lw_value *full_value(void)
{
    lw_value *value = blank();
    assert_ok(lw_set_payload(value, "a\0b", 3, NULL));
    assert_ok(lw_set_class(value, "shapes.circle"));
    assert_ok(lw_set_child_count(value, 2));
    assert_ok(lw_set_string(value, "12"));
    lw_set_int(value, INT64_MIN);
    lw_set_float(value, 2.5);
    return value;
}

static void assert_full(const lw_value *value)
{
    size_t length;
    assert_int_equal(lw_get_int(value), INT64_MIN);
    assert_true(lw_get_float(value) == 2.5);
    assert_string_equal(lw_get_string(value), "12");
    assert_memory_equal(lw_get_payload(value, &length, NULL), "a\0b", 3);
    assert_int_equal(length, 3);
    assert_int_equal(lw_child_count(value), 2);
    assert_string_equal(lw_get_class(value), "shapes.circle");
}

TEST(a_value_starts_blank_even_where_another_was)
{
    lw_value_destroy(full_value());
    assert_blank(blank());
}

TEST(a_value_holds_each_part_independently)
{
    assert_full(full_value());
}

TEST(nothing_converts)
{
    assert_int_equal(lw_get_int(string("12")), 0);
    assert_string_equal(lw_get_string(number(12)), "");
    assert_true(lw_get_float(number(12)) == 0);
}

TEST(clearing_blanks_every_part)
{
    lw_value *value = full_value();
    lw_value_clear(value);
    assert_blank(value);
}

TEST(a_null_class_takes_the_class_away)
{
    lw_value *value = full_value();
    assert_ok(lw_set_class(value, NULL));
    assert_string_equal(lw_get_class(value), "");
}

TEST(an_object_is_uninitialised_until_its_class_is_set_and_so_is_its_copy)
{
    lw_value *object = blank(), *copy = blank();
    assert_true(lw_is_initialized(object));
    assert_false(lw_is_initialized(NULL));
    assert_status(lw_set_class_uninitialized(object, NULL), LW_INVALID);
    assert_ok(lw_set_class_uninitialized(object, "a.class"));
    assert_ok(lw_value_copy(copy, object));
    assert_false(lw_is_initialized(object) || lw_is_initialized(copy));
    assert_string_equal(lw_get_class(copy), "a.class");
    assert_ok(lw_set_class(object, lw_get_class(object)));
    lw_value_clear(copy);
    assert_true(lw_is_initialized(object) && lw_is_initialized(copy));
}

TEST(a_null_value_is_harmless)
{
    assert_blank(NULL);
    lw_set_int(NULL, 1);
    lw_set_float(NULL, 1);
    lw_value_clear(NULL);
    lw_value_destroy(NULL);
    lw_remove_child(NULL, 0);
    lw_swap_children(NULL, 0, 1);
    assert_null(lw_child(NULL, 0));
    assert_null(lw_insert_child(NULL, 0));
    assert_status(lw_set_string(NULL, "a"), LW_INVALID);
    assert_status(lw_set_string_n(NULL, "a", 1), LW_INVALID);
    assert_status(lw_set_payload(NULL, "a", 1, NULL), LW_INVALID);
    assert_status(lw_set_child_count(NULL, 1), LW_INVALID);
    assert_status(lw_set_class(NULL, "a.b"), LW_INVALID);
    assert_status(lw_value_copy(NULL, blank()), LW_INVALID);
}

TEST(a_counted_string_may_hold_nuls)
{
    lw_value *value = blank();
    assert_ok(lw_set_string_n(value, "a\0bcd", 3));
    assert_int_equal(lw_get_string_length(value), 3);
    assert_memory_equal(lw_get_string(value), "a\0b", 4);
}

TEST(a_string_may_be_set_from_its_own_text)
{
    char text[301] = "";
    for (size_t i = 0; i < 300; i++)
        text[i] = (char)('a' + i % 26);
    lw_value *value = string(text);
    for (size_t i = 1; i <= 300; i++) {
        assert_ok(lw_set_string(value, lw_get_string(value) + 1));
        assert_string_equal(lw_get_string(value), text + i);
    }
}

TEST(a_payload_may_be_set_from_its_own_bytes)
{
    lw_value *value = blank();
    assert_ok(lw_set_payload(value, "abcdef", 6, NULL));
    assert_ok(lw_set_payload(value, (char *)lw_get_payload(value, NULL, NULL) + 2, 4, NULL));
    assert_memory_equal(lw_get_payload(value, NULL, NULL), "cdef", 4);
}

TEST(a_child_keeps_its_address_as_its_siblings_change)
{
    lw_value *parent = blank();
    lw_value *child = lw_insert_child(parent, 0);
    assert_ok(lw_set_child_count(parent, 10000));
    assert_non_null(lw_insert_child(parent, 0));
    lw_swap_children(parent, 1, 5000);
    lw_remove_child(parent, 0);
    assert_ptr_equal(lw_child(parent, 4999), child);
}

TEST(a_child_is_not_destroyed_on_its_own)
{
    lw_value *parent = blank();
    lw_set_int(lw_insert_child(parent, 0), 5);
    lw_value_destroy(lw_child(parent, 0));
    assert_int_equal(lw_get_int(lw_child(parent, 0)), 5);
}

TEST(a_copy_outlives_the_vm_that_it_came_from)
{
    lw_vm *other = new_vm();
    lw_value *abroad = lw_value_create(other);
    lw_value *home = string("replaced");
    assert_ok(lw_value_copy(lw_insert_child(abroad, 0), full_value()));
    assert_ok(lw_value_copy(home, abroad));
    lw_vm_destroy(other);
    assert_string_equal(lw_get_string(home), "");
    assert_full(lw_child(home, 0));
}

/* The model is the plainest tree that has the documented behaviour. */
enum { MAX_CHILDREN = 5, MAX_TEXT = 80, MAX_NODES = 60 };

struct model {
    int64_t number;
    double real;
    char text[MAX_TEXT];
    char bytes[MAX_TEXT];
    size_t text_length, byte_count, count;
    struct model *children[MAX_CHILDREN];
};

struct pair {
    struct model *model;
    lw_value *value;
};

static void resize_model(struct model *model, size_t count)
{
    while (model->count > count) {
        struct model *child = model->children[--model->count];
        resize_model(child, 0);
        free(child);
    }
    while (model->count < count)
        model->children[model->count++] = calloc(1, sizeof *model);
}

static struct model copy_model(const struct model *source)
{
    struct model copy = *source;
    for (size_t i = 0; i < source->count; i++) {
        copy.children[i] = malloc(sizeof copy);
        *copy.children[i] = copy_model(source->children[i]);
    }
    return copy;
}

static void swap_in_model(struct model *model, size_t first, size_t second)
{
    struct model *child = model->children[first];
    model->children[first] = model->children[second];
    model->children[second] = child;
}

static size_t assert_agrees(const struct model *model, lw_value *value)
{
    size_t byte_count;
    const void *bytes = lw_get_payload(value, &byte_count, NULL);
    assert_int_equal(byte_count, model->byte_count);
    assert_memory_equal(bytes, model->bytes, byte_count);
    assert_int_equal(lw_get_int(value), model->number);
    assert_true(lw_get_float(value) == model->real);
    assert_int_equal(lw_get_string_length(value), model->text_length);
    assert_memory_equal(lw_get_string(value), model->text, model->text_length + 1);
    assert_int_equal(lw_child_count(value), model->count);
    assert_null(lw_child(value, model->count));
    size_t nodes = 1;
    for (size_t i = 0; i < model->count; i++)
        nodes += assert_agrees(model->children[i], lw_child(value, i));
    return nodes;
}

static struct pair random_node(struct pair node)
{
    while (node.model->count > 0 && random_below(4) > 0) {
        size_t index = random_below(node.model->count);
        node = (struct pair){node.model->children[index], lw_child(node.value, index)};
    }
    return node;
}

static size_t fill_randomly(char *text)
{
    size_t length = random_below(MAX_TEXT);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)random_below(128);
    text[length] = '\0';
    return length;
}

static void change_content(struct model *model, lw_value *value)
{
    switch (random_below(4)) {
    case 0:
        lw_set_int(value, model->number = (int64_t)random_below(1000) - 500);
        break;
    case 1:
        lw_set_float(value, model->real = (double)random_below(1000) / 8);
        break;
    case 2:
        model->text_length = fill_randomly(model->text);
        assert_ok(lw_set_string_n(value, model->text, model->text_length));
        break;
    default:
        model->byte_count = fill_randomly(model->bytes);
        assert_ok(lw_set_payload(value, model->bytes, model->byte_count, NULL));
    }
}

static void insert_child(struct model *model, lw_value *value, size_t index)
{
    assert_int_equal(lw_insert_child(value, index) != NULL, index <= model->count);
    if (index > model->count)
        return;
    resize_model(model, model->count + 1);
    for (size_t i = model->count - 1; i > index; i--)
        swap_in_model(model, i, i - 1);
}

static void remove_child(struct model *model, lw_value *value, size_t index)
{
    lw_remove_child(value, index);
    if (index >= model->count)
        return;
    for (size_t i = index; i + 1 < model->count; i++)
        swap_in_model(model, i, i + 1);
    resize_model(model, model->count - 1);
}

static void change_children(struct model *model, lw_value *value)
{
    size_t index = random_below(MAX_CHILDREN + 1);
    size_t other = random_below(MAX_CHILDREN);
    size_t choice = random_below(4);
    if (choice == 0) {
        assert_ok(lw_set_child_count(value, index));
        resize_model(model, index);
    } else if (choice == 1 && model->count < MAX_CHILDREN) {
        insert_child(model, value, index);
    } else if (choice == 2) {
        remove_child(model, value, index);
    } else {
        lw_swap_children(value, index, other);
        if (index < model->count && other < model->count)
            swap_in_model(model, index, other);
    }
}

static void replace(struct pair node, struct model replacement)
{
    resize_model(node.model, 0);
    *node.model = replacement;
}

HOST_FUNCTION(identity)
{
    return lw_value_copy(result, argv[0]);
}

TEST(random_changes_and_overlapping_copies_and_results_agree_with_a_model)
{
    lw_proc *proc = define(main_vm(), "host.identity", LW_REENTRANT, identity, "a=.object");
    struct pair root = {&(struct model){0}, blank()};
    for (int step = 0; step < 10000; step++) {
        size_t nodes = assert_agrees(root.model, root.value);
        struct pair node = random_node(root);
        size_t choice = random_below(8);
        if (nodes > MAX_NODES) {
            lw_value_clear(node.value);
            replace(node, (struct model){0});
        } else if (choice == 0) {
            struct pair source = random_node(root);
            assert_ok(random_below(2) ? lw_value_copy(node.value, source.value)
                                      : CALL(proc, node.value, source.value));
            replace(node, copy_model(source.model));
        } else if (choice < 4) {
            change_children(node.model, node.value);
        } else {
            change_content(node.model, node.value);
        }
    }
    resize_model(root.model, 0);
}

TEST(numbers_can_be_used_in_place)
{
    lw_value *value = number(3);
    lw_numbers *numbers = lw_value_numbers(value);
    assert_int_equal(numbers->integer, 3);
    assert_false(numbers->more);
    numbers->real = 0.5;
    assert_true(lw_get_float(value) == 0.5);
    assert_ok(lw_set_string(value, "text"));
    assert_true(numbers->more);
    lw_value_clear(value);
    assert_false(numbers->more);
    assert_null(lw_value_numbers(NULL));
}

TEST(address_sanitizer_sees_a_child_that_is_used_after_its_removal)
{
    skip_if(!strstr(SANITIZERS, "address"), "this build has no AddressSanitizer");
    lw_value *array = blank();
    assert_ok(lw_set_child_count(array, 10));
    lw_value *kept = lw_child(array, 0), *removed = lw_child(array, 1);
    lw_remove_child(array, 1);
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        _exit((int)lw_get_int(removed));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_not_equal(status, 0);
    assert_int_equal(lw_get_int(kept), 0);
}

enum { MOST_IN_A_ROW = 3000 };

/* A long array's model: each child's handle, NULL until it is asked for, and its number. */
static struct {
    struct kept {
        lw_value *handle;
        int64_t number;
    } children[MOST_IN_A_ROW];
    size_t count;
} row;

static const char *text_for(int64_t content)
{
    static const char text[] = "text of which a long part needs memory, and a short part none";
    return text + content % (int64_t)sizeof text;
}

static void assert_row_agrees(lw_value *array, size_t index)
{
    struct kept *kept = &row.children[index];
    lw_value *child = lw_child(array, index);
    assert_ptr_equal(child, kept->handle ? kept->handle : child);
    assert_int_equal(lw_get_int(child), kept->number);
    assert_string_equal(lw_get_string(child), kept->number ? text_for(kept->number) : "");
    assert_int_equal(lw_child_count(child), 0);
    *kept = (struct kept){child, 1 + (int64_t)random_below(1000000)};
    lw_set_int(child, kept->number);
    assert_ok(lw_set_string(child, text_for(kept->number)));
}

static void remove_from_row(lw_value *array, size_t index)
{
    struct kept *kept = &row.children[index];
    lw_remove_child(array, index);
    if (kept->handle && lw_unwind_mark() > 0) {
        assert_int_equal(lw_get_int(kept->handle), 0);
        assert_ok(lw_set_string(lw_insert_child(kept->handle, 0), text_for(0)));
        assert_ok(lw_set_string(kept->handle, text_for(0)));
    }
    memmove(kept, kept + 1, (--row.count - index) * sizeof *kept);
}

/* Grows or drains the row for a while, mostly at its ends. In a call, removed children are abused.
 */
HOST_FUNCTION(churn)
{
    size_t removals = random_below(2) ? 2 : 9;
    for (int step = 0; step < 1000; step++) {
        size_t places[] = {0, row.count, row.count - 1, random_below(row.count + 1)};
        size_t index = RANDOM_ITEM(places);
        if (random_below(1000) == 0) {
            size_t count = random_below(MOST_IN_A_ROW);
            assert_ok(lw_set_child_count(argv[0], count));
            for (; row.count < count; row.count++)
                row.children[row.count] = (struct kept){0};
            row.count = count;
        } else if (random_below(10) < removals) {
            if (index < row.count)
                remove_from_row(argv[0], index);
        } else if (index <= row.count && row.count < MOST_IN_A_ROW) {
            struct kept *kept = &row.children[index];
            memmove(kept + 1, kept, (row.count++ - index) * sizeof *kept);
            *kept = (struct kept){lw_insert_child(argv[0], index), 0};
        }
        if (row.count > 0)
            assert_row_agrees(argv[0], random_below(row.count));
    }
    return LW_OK;
}

TEST(a_long_array_agrees_with_a_model_and_keeps_its_handles_in_and_out_of_calls)
{
    lw_proc *proc = define(main_vm(), "host.churn", LW_REENTRANT, churn, "a=.object");
    lw_value *array = blank();
    for (int round = 0; round < 60; round++) {
        assert_ok(random_below(2) ? CALL(proc, NULL, array)
                                  : churn(main_vm(), NULL, 1, &array, NULL));
        assert_int_equal(lw_child_count(array), row.count);
        for (size_t i = 0; i < row.count; i++)
            assert_row_agrees(array, i);
    }
}
