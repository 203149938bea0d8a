/* The examples that the command's tests do not run. */
#include "tests/fixture/fixture.h"

#include <dlfcn.h>

#define SQL EXAMPLES "/sql.rxplugin"

TEST(dice_keeps_only_its_random_numbers_on_the_lane)
{
    lw_vm *vm = main_vm();
    load(vm, EXAMPLES "/dice.rxplugin");
    assert_int_equal(lw_describe(find(vm, "dice.roll"))->policy, LW_LEGACY);
    assert_int_equal(lw_describe(find(vm, "dice.ways"))->policy, LW_REENTRANT);
    lw_value *rolled = blank();
    assert_ok(CALL(find(vm, "dice.roll"), rolled, number(10)));
    assert_in_range(lw_get_int(rolled), 10, 60);

    lw_value *ways = blank();
    int64_t throws = 1;
    for (int count = 1; count <= 20; count++) {
        throws *= 6;
        int64_t sum = 0;
        for (int total = -1; total <= 121; total++) {
            assert_ok(CALL(find(vm, "dice.ways"), ways, number(count), number(total)));
            sum += lw_get_int(ways);
        }
        assert_int_equal(sum, throws);
    }
    assert_ok(CALL(find(vm, "dice.ways"), ways, number(2), number(7)));
    assert_int_equal(lw_get_int(ways), 6);
}

TEST(a_running_mean_and_its_copy_go_their_own_ways)
{
    lw_vm *vm = main_vm();
    load(vm, EXAMPLES "/running.rxplugin");
    lw_value *means[] = {blank(), blank()};
    lw_value *figure = blank();
    lw_set_float(figure, 1);
    assert_ok(lw_construct(vm, "running.mean", NULL, 1, &figure, means[0]));
    for (int sample = 2; sample <= 4; sample++) {
        assert_ok(lw_value_copy(means[1], means[0]));
        lw_set_float(figure, sample);
        assert_ok(lw_call_method(vm, "add", 2, VALUES(means[0], figure), NULL));
    }
    assert_ok(lw_call_method(vm, "value", 1, &means[0], figure));
    assert_true(lw_get_float(figure) == 2.5);
    assert_ok(lw_call_method(vm, "value", 1, &means[1], figure));
    assert_true(lw_get_float(figure) == 2);
}

/* Gives the result's text, or the error's. */
static const char *sql_in(lw_vm *vm, const char *name, const char *const *words)
{
    lw_value *arguments[4];
    size_t count = 0;
    for (; words[count]; count++)
        assert_ok(lw_set_string(arguments[count] = lw_value_create(vm), words[count]));
    lw_value *result = lw_value_create(vm);
    return lw_call(find(vm, name), count, arguments, result) == LW_OK ? lw_get_string(result)
                                                                      : lw_vm_error(vm);
}

#define sql(vm, name, ...) sql_in(vm, "sql." name, (const char *[]){__VA_ARGS__, NULL})

static lw_vm *with_parts(lw_vm *vm)
{
    load(vm, SQL);
    assert_string_equal(sql(vm, "execute", "CREATE TABLE parts (name UNIQUE, count INTEGER)"), "");
    assert_string_equal(sql(vm, "execute", "INSERT INTO parts VALUES ('bolt', 40), ('nut', 2)"),
                        "");
    return vm;
}

TEST(each_vm_has_its_own_connection)
{
    lw_vm *other = new_vm();
    with_parts(main_vm());
    load(other, SQL);
    assert_contains(sql(other, "value", "SELECT * FROM parts"), "no such table: parts");
    assert_string_equal(sql(main_vm(), "value", "SELECT sum(count) FROM parts"), "42");

    assert_string_equal(sql(other, "open", "shared.db"), "");
    assert_string_equal(sql(main_vm(), "open", "shared.db"), "");
    with_parts(other);
    lw_vm_destroy(other);
    assert_string_equal(sql(main_vm(), "value", "SELECT count(*) FROM parts"), "2");
}

TEST(a_parameter_is_never_read_as_sql)
{
    static const char name[] = "O'Brien'); DROP TABLE parts; --";
    lw_vm *vm = with_parts(main_vm());
    lw_value *changed = blank();
    assert_ok(CALL(find(vm, "sql.execute"), changed, string("INSERT INTO parts VALUES (?, ?)"),
                   string(name), string("7")));
    assert_int_equal(lw_get_int(changed), 1);
    assert_string_equal(sql(vm, "value", "SELECT name FROM parts WHERE count = ?", "7"), name);
}

TEST(bad_sql_is_a_signal_and_changes_nothing)
{
    lw_vm *vm = with_parts(main_vm());
    assert_contains(sql(vm, "execute", "DELETE parts"), "syntax error");
    assert_contains(sql(vm, "execute", "DELETE FROM parts; SELECT 1"), "exactly one statement");
    assert_contains(sql(vm, "execute", " -- nothing"), "exactly one statement");
    assert_contains(sql(vm, "execute", "DELETE FROM parts WHERE ? IS NULL"), "each parameter");
    assert_contains(sql(vm, "value", "INSERT INTO parts VALUES ('nut', 1)"), "UNIQUE");
    assert_contains(sql(vm, "open", "absent/parts.db"), "unable to open");
    assert_string_equal(sql(vm, "value", "SELECT count(*) FROM parts; -- still there"), "2");
}

/* Asks its own VM and another about the row. It stops at the count that its object holds. */
HOST_FUNCTION(read_row)
{
    const char *name = lw_get_string(lw_child(argv[1], 0));
    int64_t count = strtol(lw_get_string(lw_child(argv[1], 1)), NULL, 10);
    assert_string_equal(sql(data, "value", "SELECT count(*) FROM sqlite_master"), "0");
    assert_string_equal(sql(vm, "value", "SELECT count FROM parts WHERE name = ?", name),
                        lw_get_string(lw_child(argv[1], 1)));
    assert_contains(sql(vm, "open", ":memory:"), "unable to close");
    if (count == -lw_get_int(argv[0]))
        return lw_raise(vm, LW_SIGNAL_HALT, name);
    lw_set_int(result, count != lw_get_int(argv[0]));
    return LW_OK;
}

TEST(a_row_callback_may_query_again_stop_or_signal)
{
    lw_vm *vm = with_parts(main_vm());
    lw_vm *other = new_vm();
    load(other, SQL);
    lw_definition row = {sizeof row,   "test.reader.row", ".int", "columns=.string[]",
                         LW_REENTRANT, read_row,          other};
    assert_ok(lw_define_method(vm, &row, NULL));
    lw_value *reader = blank();
    lw_value *rows = blank();
    lw_value *query = string("SELECT * FROM parts ORDER BY name");
    lw_proc *each = find(vm, "sql.each");
    assert_ok(lw_set_class(reader, "test.reader"));

    assert_ok(CALL(each, rows, reader, query));
    assert_int_equal(lw_get_int(rows), 2);
    assert_int_equal(lw_child_count(rows), 0);
    lw_set_int(reader, 40);
    assert_ok(CALL(each, rows, reader, query));
    assert_int_equal(lw_get_int(rows), 1);
    lw_set_int(reader, -2);
    assert_signal(CALL(each, rows, reader, query), LW_SIGNAL_HALT);
    assert_error_has("nut");
    assert_string_equal(sql(vm, "open", ":memory:"), "");
    lw_vm_destroy(other);
}

static rxpa_libfunc old_hosts_procedures[4];

static void register_with_old_host(rxpa_libfunc function, RXPA_UNUSED const char *name,
                                   RXPA_UNUSED const char *option, RXPA_UNUSED const char *type,
                                   RXPA_UNUSED const char *arguments)
{
    static size_t count;
    old_hosts_procedures[count++] = function;
}

static char *get_in_place(void *value)
{
    return (char *)lw_get_string(value);
}

TEST(a_host_without_sessions_gets_the_default_one_and_no_callbacks)
{
    mock_procedure(MOCK_UNMARKED, note_run, "");
    rxpa_helpers helpers = mock_helpers;
    helpers.addfunc = register_with_old_host;
    helpers.getstring = get_in_place;
    helpers.callmethod = NULL;
    void *library = dlopen(SQL, RTLD_NOW);
    void (*initialise)(const rxpa_helpers *) = dlsym(library, "_initfuncs");
    initialise(&helpers);

    lw_value *result = blank();
    lw_value *signal = blank();
    old_hosts_procedures[1](1, (void *[]){string("PRAGMA user_version = 7")}, result, signal);
    old_hosts_procedures[2](1, (void *[]){string("PRAGMA user_version")}, result, signal);
    assert_string_equal(lw_get_string(result), "7");
    old_hosts_procedures[3](2, (void *[]){blank(), string("SELECT 1")}, result, signal);
    assert_contains(lw_get_string(signal), "cannot call");
    dlclose(library);
}
