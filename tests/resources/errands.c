#include "tests/resources/errands.h"

#include "tests/fixture/fixture.h"

#define TRY(step)                                                                                  \
    do {                                                                                           \
        lw_status tried = (step);                                                                  \
        if (tried != LW_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#define NEED(pointer) TRY((pointer) ? LW_OK : LW_NO_MEMORY)

#define LONG_TEXT "text that is too long to be kept inside the value that holds it"

/* More than a frame's own scratch has room for: of pointers, of values, and of bytes. */
enum { MANY_POINTERS = 300, MANY_VALUES = 60, MANY_BYTES = 2048 };

static struct mock *sessions, *unmarked, *dependent, *refusing;
static int sessions_alive, payloads_alive, chores_waiting;

/* For a step that is meant to fail: it says why, unless memory was short before it got that far. */
static lw_status expect(lw_vm *vm, lw_status status, lw_status expected, const char *words)
{
    if (status == LW_NO_MEMORY)
        return status;
    assert_status(status, expected);
    assert_status(lw_vm_status(vm), expected);
    if (strcmp(lw_vm_error(vm), lw_status_text(expected)) == 0)
        return LW_NO_MEMORY;
    assert_contains(lw_vm_error(vm), words);
    return LW_OK;
}

static lw_status define_once(lw_vm *vm, lw_definition definition, lw_proc **proc)
{
    *proc = lw_find(vm, definition.name);
    return *proc ? LW_OK : lw_define(vm, &definition, proc);
}

static lw_status call_plugin(lw_vm *vm, const char *name, lw_value *argument, lw_value *result)
{
    TRY(lw_load(vm, sessions->path, NULL, NULL));
    return lw_call(find(vm, name), argument != NULL, &argument, result);
}

static lw_status make_text(lw_vm *vm, const char *text, lw_value **value)
{
    NEED(*value = lw_value_create(vm));
    return lw_set_string(*value, text);
}

lw_status building_values(lw_vm *vm)
{
    lw_value *tree, *copy;
    TRY(make_text(vm, LONG_TEXT, &tree));
    TRY(make_text(vm, "short", &copy));
    TRY(lw_set_payload(tree, LONG_TEXT, sizeof LONG_TEXT, NULL));
    TRY(lw_set_class(tree, "a.class"));
    TRY(lw_set_child_count(tree, 2));
    for (size_t i = 0; i < 10; i++) {
        NEED(lw_insert_child(tree, 0));
        TRY(lw_set_string(lw_child(tree, 0), LONG_TEXT));
    }
    NEED(lw_child(tree, 11));
    NEED(lw_insert_child(lw_child(tree, 11), 0));

    lw_status status = lw_value_copy(copy, tree);
    assert_string_equal(lw_get_string(copy), status == LW_OK ? LONG_TEXT : "short");
    TRY(status);
    assert_string_equal(lw_get_payload(copy, NULL, NULL), LONG_TEXT);
    assert_string_equal(lw_get_class(copy), "a.class");
    assert_string_equal(lw_get_string(lw_child(copy, 9)), LONG_TEXT);
    assert_int_equal(lw_child_count(lw_child(copy, 11)), 1);
    return LW_OK;
}

lw_status a_first_load(lw_vm *vm)
{
    lw_plugin *plugin;
    TRY(lw_load(vm, unmarked->path, &(lw_load_options){.policy = "b.p3=legacy"}, &plugin));
    assert_int_equal(lw_plugin_describe(plugin)->proc_count, unmarked->proc_count);
    assert_int_equal(lw_describe(find(vm, "b.p3"))->signature->count, 1);
    assert_contains(lw_describe(find(vm, "b.invalid"))->problem, "character");
    assert_contains(lw_describe(find(vm, "b.declared"))->problem, "no code");
    return lw_unload(plugin);
}

lw_status a_transaction(lw_vm *vm)
{
    lw_plugin *plugins[2];
    const char *paths[] = {sessions->path, unmarked->path};
    lw_status status = lw_load_all(vm, COUNT(paths), paths, NULL, plugins);
    assert_int_equal(lw_find(vm, "a.fill") != NULL, status == LW_OK);
    assert_int_equal(lw_find(vm, "b.p0") != NULL, status == LW_OK);
    TRY(status);
    assert_ok(lw_unload(plugins[0]));
    return lw_unload(plugins[1]);
}

lw_status named_lanes_and_private_copies(lw_vm *vm)
{
    lw_plugin *plugin;
    TRY(lw_load(vm, unmarked->path, &(lw_load_options){.policy = "b=lane:x"}, &plugin));
    assert_string_equal(lw_describe(find(vm, "b.p0"))->policy_name, "lane:x");
    TRY(lw_unmap(plugin));
#ifdef __GLIBC__
    TRY(lw_load(vm, dependent->path, &(lw_load_options){.policy = "d=private"}, &plugin));
    assert_contains(lw_describe(find(vm, "d.p"))->reason, "kept on the lane");
    TRY(lw_unload(plugin));
#endif
    return LW_OK;
}

lw_status a_c_library(lw_vm *vm)
{
    lw_load_options options = {
        .declarations = "struct s { int a; }; typedef struct s t; int printf(const char *, ...);"
                        "char *strcpy(char *, const char *); char *getenv(const char *);"
                        "void *memset(void s[.n], int, size_t n); int fclose(FILE *);"
                        "struct tm *gmtime_r(const time_t *, struct tm *);"
                        "long nrand48(unsigned short seed[3]);"};
    if (!HAS_FFI)
        return LW_OK;
    TRY(expect(vm, lw_load(vm, "libabsent.so", &options, NULL), LW_UNREADABLE, "cannot find"));
    TRY(lw_load(vm, "libc.so.6", &options, NULL));
    lw_value *text, *out, *size, *result;
    TRY(make_text(vm, LONG_TEXT, &text));
    TRY(make_text(vm, "", &out));
    TRY(make_text(vm, "", &size));
    TRY(make_text(vm, "", &result));
    TRY(expect(vm, CALL(find(vm, "fclose"), NULL, out), LW_SIGNAL, "another call"));
    TRY(CALL(find(vm, "strcpy"), result, out, text));
    assert_string_equal(lw_get_string(result), LONG_TEXT);
    TRY(CALL(find(vm, "getenv"), result, text));
    assert_string_equal(lw_get_class(result), LW_NULL_CLASS);
    lw_set_int(size, MANY_BYTES);
    TRY(CALL(find(vm, "memset"), result, out, size, size));
    TRY(CALL(find(vm, "gmtime_r"), result, size));
    assert_non_null(lw_get_payload(result, NULL, NULL));
    TRY(CALL(find(vm, "nrand48"), result, size));
    assert_int_equal(lw_child_count(size), 3);

    lw_plugin *natives;
    TRY(lw_load(vm, NATIVES, NULL, &natives));
    return lw_unload(natives);
}

lw_status a_rollback(lw_vm *vm)
{
    const char *paths[] = {sessions->path, unmarked->path, refusing->path};
    int alive = sessions_alive;
    lw_status status = lw_load_all(vm, COUNT(paths), paths, NULL, NULL);
    assert_int_equal(sessions_alive, alive);
    return expect(vm, status, LW_NO_SESSION, refusing->path);
}

PROCEDURE(last_argument)
{
    RETURNSTR(GETSTRING(ARG(NUM_ARGS - 1)));
}

lw_status filling_in_defaults(lw_vm *vm)
{
    const char *names[] = {"a.few", "a.more", "a.most"};
    lw_value *result = lw_value_create(vm);
    NEED(result);
    for (size_t i = 0; i < COUNT(names); i++) {
        lw_value_clear(result);
        TRY(call_plugin(vm, names[i], NULL, result));
        assert_string_equal(lw_get_string(result), LONG_TEXT);
    }
    return LW_OK;
}

PROCEDURE(fill)
{
    SETNUMATTRS(RETURN, 2);
    SETSTRING(GETATTR(RETURN, 1), GETSTRING(ARG0));
    SETSTRING(INSERTATTR(RETURN, 0), LONG_TEXT);
    if (SETNATIVEPAYLOAD(RETURN, "bytes", sizeof "bytes", NULL, 0) != 0 ||
        !lw_scratch(MANY_BYTES * 10UL))
        RETURNSIGNAL(SIGNAL_FAILURE, "")
}

PROCEDURE(spoil_text)
{
    assert_non_null(lw_scratch(MANY_BYTES));
    RETURNSTR("\xff");
}

/* A helper that has an error return leaves it to the plugin to signal. */
static lw_status signalled_as_short(lw_vm *vm, lw_status status)
{
    return status == LW_SIGNAL && lw_vm_signal(vm) == LW_SIGNAL_FAILURE ? LW_NO_MEMORY : status;
}

lw_status a_plugins_helpers(lw_vm *vm)
{
    static char text[3 * MANY_BYTES];
    for (size_t length = MANY_BYTES; length < sizeof text; length += sizeof text / 2) {
        lw_value *argument, *result;
        TRY(make_text(vm, memset(text, 'x', length), &argument));
        TRY(make_text(vm, "untouched", &result));
        lw_status status = signalled_as_short(vm, call_plugin(vm, "a.fill", argument, result));
        assert_string_equal(lw_get_string(result), status == LW_OK ? "" : "untouched");
        TRY(status);
        assert_string_equal(lw_get_string(lw_child(result, 0)), LONG_TEXT);
        assert_string_equal(lw_get_string(lw_child(result, 2)), text);
        assert_string_equal(lw_get_payload(result, NULL, NULL), "bytes");
        memset(text, 0, sizeof text);
    }
    return expect(vm, call_plugin(vm, "a.spoil", NULL, NULL), LW_SIGNAL, "UNICODE_ERROR");
}

HOST_FUNCTION(descend)
{
    if (lw_unwind_mark() < 20)
        return lw_call(find(vm, "host.descend"), 0, NULL, result);
    return call_plugin(vm, "a.few", NULL, result);
}

lw_status deep_nesting(lw_vm *vm)
{
    lw_proc *proc;
    lw_value *result = lw_value_create(vm);
    NEED(result);
    TRY(define_once(vm, (lw_definition){.name = "host.descend", .function = descend}, &proc));
    TRY(lw_call(proc, 0, NULL, result));
    assert_string_equal(lw_get_string(result), LONG_TEXT);
    return LW_OK;
}

static lw_status hold_while_suspended(lw_gate *gate)
{
    lw_suspension *suspension;
    TRY(lw_gate_enter(gate));
    TRY(lw_gate_enter(gate));
    TRY(lw_suspend(0, &suspension));
    lw_status status = lw_lane_hold();
    if (status == LW_OK)
        assert_ok(lw_lane_release());
    assert_ok(lw_resume(suspension));
    assert_int_equal(lw_unwind_mark(), 2);
    return status;
}

lw_status gates_and_suspension(RXPA_UNUSED lw_vm *vm)
{
    lw_gate *gate;
    TRY(lw_gate_create(&(lw_gate_options){.policy = LW_REENTRANT, .name = "a gate"}, &gate));
    lw_status status = hold_while_suspended(gate);
    lw_unwind_to(0);
    lw_gate_destroy(gate);
    return status;
}

HOST_FUNCTION(count_arguments)
{
    lw_set_int(result, (int64_t)argc);
    return LW_OK;
}

static lw_proc *find_method(lw_vm *vm, RXPA_UNUSED const char *class_name,
                            RXPA_UNUSED const char *member, const char *returns,
                            const char *arguments)
{
    lw_definition definition = {0, "any.any.count", returns, arguments,
                                .function = count_arguments};
    lw_proc *method = lw_find(vm, definition.name);
    if (!method)
        lw_define_method(vm, &definition, &method);
    return method;
}

PROCEDURE(call_back)
{
    void *many[MANY_POINTERS];
    for (size_t i = 0; i < COUNT(many); i++)
        many[i] = ARG0;
    CALLMETHOD(ARG0, "rxsig1|count|.int|...=.object", MANY_POINTERS, many, RETURN);
}

lw_status calling_methods(lw_vm *vm)
{
    lw_value *object = lw_value_create(vm);
    NEED(object);
    TRY(lw_set_class(object, "host.thing"));
    TRY(call_plugin(vm, "a.call_back", object, object));
    assert_int_equal(lw_get_int(object), MANY_POINTERS + 1);
    return LW_OK;
}

lw_status seeking_providers(lw_vm *vm)
{
    lw_provider_options search = {.paths = PLUGIN_DIRECTORY ":/" LONG_TEXT ":/" LONG_TEXT,
                                  .procedure = "linked.run",
                                  .returns = ".void"};
    TRY(expect(vm, lw_load_provider(vm, "absent", &search, NULL, NULL), LW_NO_PROVIDER, LONG_TEXT));
    return lw_load_provider(vm, "linked", &search, NULL, NULL);
}

lw_status using_classes(lw_vm *vm)
{
    lw_value *four = lw_value_create(vm);
    lw_value *shape = lw_value_create(vm);
    NEED(four && shape);
    lw_set_int(four, 4);
    TRY(lw_load(vm, PLUGIN("shapes"), NULL, NULL));
    TRY(lw_define_class(vm, "host." LONG_TEXT LONG_TEXT, "shapes.shape"));
    TRY(lw_construct(vm, "shapes.shape", NULL, 2, VALUES(four, four), shape));
    TRY(lw_call_method(vm, "describe", 1, &shape, shape));
    assert_string_equal(lw_get_string(shape), "area 16");

    lw_definition twin = {
        .name = "shapes.blob.twin", .returns = ".blob", .function = count_arguments};
    if (!lw_find(vm, twin.name))
        TRY(lw_define_method(vm, &twin, NULL));
    return lw_find_method(vm, "shapes.blob", "rxsig1|twin|.shape|") ? LW_OK : lw_vm_status(vm);
}

static size_t said;

static void count_said(const char *text, RXPA_UNUSED size_t length)
{
    said = strlen(text);
}

PROCEDURE(set_say_exit)
{
    SET_SAY_EXIT(count_said);
}

lw_status saying(lw_vm *vm)
{
    static char text[2 * MANY_BYTES];
    TRY(call_plugin(vm, "a.set_say_exit", NULL, NULL));
    TRY(lw_say(vm, memset(text, 'a', sizeof text), sizeof text));
    assert_int_equal(said, sizeof text);
    return LW_OK;
}

static void count_line(void *lines, RXPA_UNUSED const char *line)
{
    ++*(size_t *)lines;
}

/* A call whose name cannot be kept is counted all the same. */
lw_status keeping_statistics(lw_vm *vm)
{
    lw_stats_enable(true);
    TRY(lw_load(vm, sessions->path, NULL, NULL));
    lw_stats_reset();
    TRY(call_plugin(vm, "a.few", NULL, NULL));
    lw_stats records[2];
    assert_int_equal(lw_stats_read(records, COUNT(records)), 2);
    assert_int_equal(records[1].calls, 1);
    size_t lines = 0;
    lw_stats_print(count_line, &lines);
    assert_int_equal(lines, 3);
    return LW_OK;
}

PROCEDURE(complain)
{
    RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, LONG_TEXT LONG_TEXT LONG_TEXT)
}

static void refute_target(RXPA_UNUSED void *data, const char *target,
                          RXPA_UNUSED bool from_environment)
{
    fail_msg("%s was reported", target);
}

lw_status wording_errors(lw_vm *vm)
{
    lw_definition invalid = {.name = "host.invalid", .arguments = "?", .function = descend};
    lw_value *spare = lw_value_create(vm);
    NEED(spare);
    assert_null(lw_find(vm, "no.such"));
    TRY(expect(vm, lw_vm_status(vm), LW_NOT_FOUND, "no.such"));
    TRY(expect(vm, lw_load(vm, "absent", NULL, NULL), LW_UNREADABLE, "absent"));
    TRY(expect(vm, lw_unmatched_targets(vm, "a=b", refute_target, NULL), LW_BAD_POLICY, "\"b\""));
    TRY(expect(vm, lw_define(vm, &invalid, NULL), LW_BAD_SIGNATURE, "host.invalid"));
    TRY(expect(vm, call_plugin(vm, "a.complain", spare, NULL), LW_ARGUMENT_COUNT, "not 1"));
    return expect(vm, call_plugin(vm, "a.complain", NULL, NULL), LW_SIGNAL, "OUT_OF_RANGE");
}

static void copy_handle(void *destination, void *source);

static void finalise_handle(RXPA_UNUSED void *value)
{
    payloads_alive--;
}

static const rxpa_native_payload_ops handle = {"handle", copy_handle, finalise_handle};

static bool give_handle(void *value)
{
    bool given = SETNATIVEPAYLOAD(value, "handle", sizeof "handle", &handle, 0) == 0;
    payloads_alive += given;
    return given;
}

static void copy_handle(void *destination, RXPA_UNUSED void *source)
{
    give_handle(destination);
}

/* The first handle's finaliser falls due inside a session, and so is put off. */
PROCEDURE(open_twice)
{
    for (int i = 0; i < 2; i++)
        if (!give_handle(RETURN))
            RETURNSIGNAL(SIGNAL_FAILURE, "")
}

/* Goes as deep as this thread has been, or deeper, so that the next hook needs a new frame. */
static lw_status hold_down_to(lw_mark depth)
{
    while (lw_unwind_mark() < depth)
        TRY(lw_lane_hold());
    return LW_OK;
}

static lw_status copy_and_drop(lw_value *original, lw_value *copy)
{
    TRY(hold_down_to(3));
    TRY(lw_value_copy(copy, original));
    assert_string_equal(lw_get_payload(copy, NULL, NULL), "handle");
    TRY(hold_down_to(6));
    lw_value_clear(copy);
    return LW_OK;
}

lw_status payload_hooks(lw_vm *vm)
{
    lw_value *original, *copy;
    TRY(make_text(vm, "", &original));
    TRY(make_text(vm, "", &copy));
    TRY(signalled_as_short(vm, call_plugin(vm, "a.open_twice", NULL, original)));
    lw_status status = copy_and_drop(original, copy);
    lw_unwind_to(0);
    return status;
}

static void run_chore(RXPA_UNUSED lw_chore *chore)
{
    chores_waiting--;
}

lw_status chores_and_released_values(lw_vm *vm)
{
    static lw_chore chores[2] = {{.run = run_chore}, {.run = run_chore}};
    static size_t posted;
    lw_value *value;
    TRY(make_text(vm, LONG_TEXT, &value));
    lw_value_release(value);
    lw_vm_post(vm, &chores[posted++ % COUNT(chores)]);
    chores_waiting++;
    lw_status status = hold_down_to(3);
    lw_vm_collect(vm);
    lw_unwind_to(0);
    return status;
}

static void count_session(const char *event)
{
    sessions_alive += (strcmp(event, "create") == 0) - (strcmp(event, "destroy") == 0);
}

/* That many optional arguments, and a last one with a default. */
static const char *defaults(char *text, size_t count)
{
    char *end = text;
    while (count-- > 0)
        end = stpcpy(end, "?n=.int,");
    stpcpy(end, "last='" LONG_TEXT "'");
    return text;
}

void prepare_errands(void)
{
    static char texts[3][16 * MANY_POINTERS];
    sessions = new_mock("a", MOCK_V2);
    sessions->observe = count_session;
    mock_add(sessions, "few", last_argument, ".string", defaults(texts[0], 1));
    mock_add(sessions, "more", last_argument, ".string", defaults(texts[1], MANY_VALUES));
    mock_add(sessions, "most", last_argument, ".string", defaults(texts[2], MANY_POINTERS));
    mock_add(sessions, "fill", fill, ".string[]", "text=.string");
    mock_add(sessions, "spoil", spoil_text, ".string", "");
    mock_add(sessions, "call_back", call_back, ".int", "object=.object");
    mock_add(sessions, "set_say_exit", set_say_exit, "", "");
    mock_add(sessions, "complain", complain, "", "");
    mock_add(sessions, "open_twice", open_twice, ".binary", "");

    unmarked = new_mock("b", MOCK_UNMARKED);
    mock_add(unmarked, "invalid", complain, "", "=");
    mock_add(unmarked, "declared", NULL, "", "");
    for (int i = 0; i < 20; i++) {
        char name[16];
        snprintf(name, sizeof name, "p%d", i);
        mock_add(unmarked, name, complain, ".int", "x=1.5");
    }

    copy_file(PLUGIN("sums"), "sums.rxplugin");
    dependent = new_mock("d", MOCK_DEPENDENT);
    mock_add(dependent, "p", complain, "", "");

    rxpa_addfunc_for_plugin("linked", complain, "linked.run", "b", "", "");

    refusing = new_mock("c", MOCK_V2);
    refusing->refuses = "create";
    sessions->quiet = unmarked->quiet = dependent->quiet = refusing->quiet = true;
}

lw_status create_errand_vm(lw_vm **vm)
{
    return lw_vm_create(&(lw_vm_options){.find_method = find_method}, vm);
}

size_t count_sessions_made(void)
{
    return (size_t)sessions->sessions_made;
}

void assert_errands_left_nothing(void)
{
    assert_int_equal(sessions_alive, 0);
    assert_int_equal(payloads_alive, 0);
    assert_int_equal(chores_waiting, 0);
}
