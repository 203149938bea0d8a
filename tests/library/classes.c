/* Classes and their factories, the host services, and say exits. */
#include "tests/fixture/fixture.h"

static lw_plugin *load_shapes(void)
{
    return load(main_vm(), PLUGIN("shapes"));
}

static lw_status construct(const char *name, int64_t sides, int64_t size, lw_value *result)
{
    return lw_construct(main_vm(), name, NULL, 2, VALUES(number(sides), number(size)), result);
}

static lw_value *shape(int64_t sides, int64_t size)
{
    lw_value *made = blank();
    assert_ok(construct("shapes.shape", sides, size, made));
    return made;
}

#define CALL_METHOD(member, result, ...)                                                           \
    lw_call_method(main_vm(), member, COUNT(VALUES(__VA_ARGS__)), VALUES(__VA_ARGS__), result)

static const char *description(lw_value *object)
{
    lw_value *text = blank();
    assert_ok(CALL_METHOD("describe", text, object));
    return lw_get_string(text);
}

TEST(classes_and_members_are_listed_as_they_were_declared)
{
    lw_plugin *plugin = load_shapes();
    const lw_class_info *info;
    for (size_t i = 0; (info = lw_plugin_class(plugin, i)); i++)
        note("%s%s", info->name, info->is_interface ? "?" : "");
    assert_journal("shapes.shape? shapes.triangle shapes.square shapes.blob");
    info = lw_find_class(main_vm(), "Shapes.Shape");
    for (const lw_member_info *member = info->members; member < info->members + info->member_count;
         member++)
        note("%s:%d:%s", member->name, member->kind, member->procedure + strlen(info->name));
    assert_journal("*:0:.§factory unit:0:.§factory.unit area:1:.area describe:2:.describe");
    info = lw_find_class(main_vm(), "shapes.square");
    assert_int_equal(info->interface_count, 1);
    assert_string_equal(info->interfaces[0], "shapes.shape");
    assert_string_equal(info->members[1].arguments, "by=.int");
    assert_null(lw_find_class(main_vm(), "shapes.circle"));
}

TEST(a_factory_gives_an_object_of_its_class_however_it_is_called)
{
    load_shapes();
    lw_value *made = blank();
    assert_ok(construct("shapes.square", 4, 5, made));
    assert_string_equal(lw_get_class(made), "shapes.square");
    assert_true(lw_is_instance(main_vm(), made, "shapes.shape"));
    assert_false(lw_is_instance(main_vm(), made, "shapes.triangle"));
    assert_ok(lw_call(find(main_vm(), "shapes.triangle.§factory.unit"), 0, NULL, made));
    assert_string_equal(lw_get_class(made), "shapes.triangle");
}

HOST_FUNCTION(give_seven)
{
    lw_set_int(result, 7);
    return LW_OK;
}

TEST(the_highest_bid_wins_and_then_the_first_name)
{
    load_shapes();
    assert_string_equal(lw_get_class(shape(3, 1)), "shapes.triangle");
    assert_string_equal(lw_get_class(shape(4, 1)), "shapes.square");
    assert_string_equal(lw_get_class(shape(5, 1)), "shapes.blob");
    lw_value *made = blank();
    assert_ok(lw_construct(main_vm(), "shapes.shape", "unit", 0, NULL, made));
    assert_string_equal(lw_get_class(made), "shapes.square");
    assert_null(lw_find_method(main_vm(), "shapes.square", "unit"));

    define(main_vm(), "shapes.triangle.§match.unit", LW_REENTRANT, give_seven, "");
    assert_ok(lw_construct(main_vm(), "shapes.shape", "unit", 0, NULL, made));
    assert_string_equal(lw_get_class(made), "shapes.triangle");
}

TEST(a_construction_that_fails_says_why_and_leaves_the_result)
{
    load_shapes();
    lw_value *result = number(7);
    assert_status(construct("shapes.shape", 2, 1, result), LW_NOT_FOUND);
    assert_error_has("accepts these arguments");
    assert_status(construct("shapes.square", 3, 1, result), LW_NOT_FOUND);
    assert_signal(construct("shapes.shape", -1, 1, result), LW_SIGNAL_OUT_OF_RANGE);
    assert_status(construct("shapes.circle", 0, 1, result), LW_NOT_FOUND);
    assert_error_has("no class or interface is called shapes.circle");
    assert_status(lw_construct(main_vm(), "shapes.blob", "unit", 0, NULL, result), LW_NOT_FOUND);
    assert_error_has("shapes.blob has no code for the factory unit");
    assert_status(lw_construct(main_vm(), "shapes.shape", NULL, 0, NULL, result),
                  LW_ARGUMENT_COUNT);
    assert_int_equal(lw_get_int(result), 7);
}

TEST(a_native_method_gets_its_receiver_first)
{
    load_shapes();
    lw_value *square = shape(4, 2);
    assert_ok(CALL_METHOD("grow", NULL, square, number(3)));
    assert_ok(CALL_METHOD("rxsig1|grow||n=.int", NULL, square, number(2)));
    assert_int_equal(lw_get_int(square), 12);
    assert_status(CALL_METHOD("grow", NULL, square), LW_ARGUMENT_COUNT);
    assert_error_has("takes 2 arguments (by=.int), not 1, counting the receiver");
    assert_status(CALL_METHOD("rxsig1|grow||n=.float", NULL, square, blank()), LW_NOT_FOUND);
    assert_error_has("shapes.square.grow is .void (by=.int)");
    assert_status(CALL_METHOD("grow", NULL, shape(3, 1), blank()), LW_NOT_FOUND);
    assert_status(CALL_METHOD("§match", NULL, square, blank()), LW_NOT_FOUND);
    assert_status(CALL_METHOD("grow", NULL, blank(), blank()), LW_NOT_FOUND);
    assert_error_has("the receiver has no class");
}

TEST(an_interfaces_method_calls_back_into_each_class)
{
    load_shapes();
    assert_string_equal(description(shape(4, 6)), "area 36");
    assert_string_equal(description(shape(3, 6)), "area 18");
    assert_signal(CALL_METHOD("describe", NULL, shape(5, 6)), LW_SIGNAL_FUNCTION_NOT_FOUND);
}

HOST_FUNCTION(make_circle)
{
    return lw_set_class(result, "host.circle");
}

static void define_circle(void)
{
    assert_ok(lw_define_class(main_vm(), "host.circle", "shapes.shape"));
    lw_definition method = {.name = "host.circle.area", .returns = ".int", .function = give_seven};
    assert_ok(lw_define_method(main_vm(), &method, NULL));
    define(main_vm(), "host.circle.§factory", LW_REENTRANT, make_circle, "a=.int,b=.int");
}

TEST(a_hosts_class_may_implement_a_plugins_interface)
{
    define_circle();
    load_shapes();
    assert_string_equal(description(shape(0, 0)), "area 7");
    assert_string_equal(lw_get_class(shape(5, 0)), "host.circle");
    assert_string_equal(lw_get_class(shape(4, 0)), "shapes.square");
}

TEST(a_method_may_return_a_class_where_its_interface_is_asked_for)
{
    load_shapes();
    lw_definition method = {.name = "shapes.blob.box",
                            .returns = ".square",
                            .arguments = "a=.shape",
                            .function = give_seven};
    assert_ok(lw_define_method(main_vm(), &method, NULL));
    static const char *const fitting[] = {"rxsig1|box|.shapes..square|a=.shapes..shape",
                                          "rxsig1|box|.shapes..shape|a=.shape",
                                          "rxsig1|box|.shape|a=.shape"};
    static const char *const others[] = {
        "rxsig1|box|.shapes..blob|a=.shape", "rxsig1|box|.shape[]|a=.shape",
        "rxsig1|box|.shape|a=.square", "rxsig1|box|.other..shape|a=.shape",
        "rxsig1|box|.square|a=reference .shapes..shape"};
    for (size_t i = 0; i < COUNT(fitting); i++)
        assert_non_null(lw_find_method(main_vm(), "shapes.blob", fitting[i]));
    for (size_t i = 0; i < COUNT(others); i++)
        assert_null(lw_find_method(main_vm(), "shapes.blob", others[i]));
}

TEST(an_object_outlives_its_plugin_and_finds_its_methods_again)
{
    lw_plugin *plugin = load_shapes();
    lw_value *square = shape(4, 2);
    description(square);
    assert_ok(lw_unmap(plugin));
    assert_status(CALL_METHOD("describe", NULL, square), LW_NOT_FOUND);
    assert_error_has("shapes.square");
    load_shapes();
    assert_string_equal(description(square), "area 4");
}

HOST_FUNCTION(unload_shapes)
{
    return lw_unmap(lw_next_plugin(vm, NULL));
}

TEST(a_match_that_unloads_a_candidate_fails_the_construction)
{
    define_circle();
    define(main_vm(), "host.circle.§match", LW_REENTRANT, unload_shapes, "a=.int,b=.int");
    load_shapes();
    assert_status(construct("shapes.shape", 4, 1, NULL), LW_BUSY);
}

PROCEDURE(measure_if_initialised)
{
    note("%d", ISINITIALIZED(ARG0));
    CALLMETHOD(ARG0, "rxsig1|area|.int|", 0, NULL, RETURN);
}

TEST(an_uninitialised_object_has_a_class_but_no_methods)
{
    load_shapes();
    lw_proc *measure = mock_procedure(MOCK_V1, measure_if_initialised, "a=.object");
    lw_value *square = blank();
    assert_ok(lw_set_class_uninitialized(square, "shapes.square"));
    assert_true(lw_is_instance(main_vm(), square, "shapes.shape"));
    assert_signal(CALL(measure, NULL, square), LW_SIGNAL_OBJECT_NOT_INITIALIZED);
    assert_signal(CALL_METHOD("area", NULL, square), LW_SIGNAL_OBJECT_NOT_INITIALIZED);
    assert_ok(construct("shapes.square", 4, 1, square));
    assert_ok(CALL(measure, NULL, square));
    assert_journal("0 1");
}

static void declare_box(const char *event)
{
    if (strcmp(event, "init") == 0)
        mock_helpers.addclass("a.box", "b", ".unknown");
}

PROCEDURE(expect_the_lane)
{
    assert_lane_held();
}

TEST(factories_matches_and_methods_each_run_under_their_own_policy)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock->observe = declare_box;
    mock_add(mock, "box.§factory", note_run, ".a..box", "");
    mock_add(mock, "box.legacy", expect_the_lane, "", "");
    mock_add(mock, "box.area", note_run, ".int", "");
    load(main_vm(), mock->path);
    take_journal();
    lw_value *box = blank();
    assert_ok(lw_construct(main_vm(), "a.box", NULL, 0, NULL, box));
    assert_ok(CALL_METHOD("legacy", NULL, box));
    assert_ok(CALL(mock_procedure(MOCK_V1, measure_if_initialised, "a=.object"), NULL, box));
    assert_journal("a.enter(1) ran a.leave(0) 1 a.enter(1) ran a.leave(0)");
}

TEST(a_thousand_classes_each_keep_their_own_members)
{
    enum { CLASSES = 1000 };
    char class[32], name[64];
    for (int i = 0; i < CLASSES; i++) {
        snprintf(class, sizeof class, i % 2 ? "many.C%d" : "many.c%d", i);
        rxpa_addclass(class, "b", ".unknown");
        rxpa_addimplements(class, "many.any");
        for (int member = 0; member < 5; member++) {
            snprintf(name, sizeof name, member ? "%s.m%d" : "%s.§factory", class, member);
            rxpa_addfunc(note_run, name, "b", "", "");
        }
    }
    assert_ok(lw_load_provider(main_vm(), "many", NULL, NULL, NULL));
    for (int i = 0; i < 20 * CLASSES; i++) {
        snprintf(class, sizeof class, "many.c%zu", random_below(CLASSES));
        snprintf(name, sizeof name, "%s.m%zu", class, 1 + random_below(4));
        assert_ptr_equal(lw_find_method(main_vm(), class, strrchr(name, '.') + 1),
                         find(main_vm(), name));
    }
    lw_value *made = blank();
    assert_ok(lw_construct(main_vm(), "many.any", NULL, 0, NULL, made));
    assert_string_equal(lw_get_class(made), "many.c0");
}

static const rxpa_host_services_v1 *services;
static struct mock *served;

static void *create_with_host(const rxpa_host_services_v1 *host)
{
    services = host;
    return mock_create_session(served);
}

static void *create_without_host(void)
{
    return NULL;
}

PROCEDURE(set_type)
{
    RETURNINT(services->object_set_type(ARG0, GETSTRING(ARG1)));
}

TEST(object_set_type_takes_only_a_class_that_the_vm_knows)
{
    static const rxpa_plugin_manifest_v2 manifest = {sizeof manifest,
                                                     2,
                                                     "a",
                                                     mock_claim,
                                                     create_without_host,
                                                     mock_destroy_session,
                                                     mock_enter_session,
                                                     mock_leave_session,
                                                     create_with_host};
    served = new_mock("a", MOCK_V2);
    served->own_manifests = true;
    served->v2 = &manifest;
    mock_add(served, "set_type", set_type, ".int", "a=.object,name=.string");
    lw_proc *proc = lw_plugin_proc(load(main_vm(), served->path), 0);
    load_shapes();
    define_circle();

    lw_value *object = blank();
    lw_value *answer = blank();
    assert_ok(lw_set_class_uninitialized(object, "a.first"));
    static const char *const names[] = {"shapes.oval", "shapes.shape", "", "SHAPES.square",
                                        "host.circle"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_ok(CALL(proc, answer, object, string(names[i])));
        assert_int_equal(lw_get_int(answer), i < 3 ? -1 : 0);
        assert_int_equal(lw_is_initialized(object), i >= 3);
        assert_string_equal(lw_get_class(object), i < 3    ? "a.first"
                                                  : i == 3 ? "shapes.square"
                                                           : names[i]);
    }
    assert_int_equal(services->object_set_type(NULL, "shapes.square"), -1);
    assert_int_equal(services->object_set_type(object, NULL), -1);
}

static void say_as_host(void *name, const char *text, size_t length)
{
    note("%s:%.*s", (const char *)name, (int)length, text);
}

static void say_as_plugin(const char *text, size_t length)
{
    assert_int_equal(strlen(text), length); /* older exits take only the text */
    note("exit:%s", text);
}

static void (*exit_to_set)(const char *text, size_t length) = say_as_plugin;

PROCEDURE(set_exit)
{
    mock_helpers.setsayexit(exit_to_set);
}

PROCEDURE(reset_exit)
{
    mock_helpers.resetsayexit();
}

static struct mock *new_sayer(const char *name, enum mock_kind kind)
{
    struct mock *mock = new_mock(name, kind);
    mock->quiet = true;
    mock_add(mock, "set", set_exit, "", "");
    mock_add(mock, "reset", reset_exit, "", "");
    return mock;
}

static void say(lw_vm *vm)
{
    assert_ok(lw_say(vm, "hi there", 2));
}

TEST(a_say_exit_belongs_to_the_vm_that_it_was_set_in)
{
    const char *path = new_sayer("a", MOCK_UNMARKED)->path;
    lw_vm *other = new_vm();
    load(main_vm(), path), load(other, path);
    say(main_vm());
    lw_on_say(main_vm(), say_as_host, "main");
    lw_on_say(other, say_as_host, "other");
    call_for_int(main_vm(), "a.set");
    call_for_int(other, "a.reset");
    say(main_vm()), say(other);
    call_for_int(main_vm(), "a.reset");
    say(main_vm());
    assert_journal("exit:hi other:hi main:hi");
    lw_vm_destroy(other);
}

static void say_otherwise(RXPA_UNUSED const char *text, RXPA_UNUSED size_t length)
{
    note("otherwise");
}

TEST(an_exit_goes_with_its_plugin_and_uncovers_the_one_before)
{
    lw_plugin *later = load(main_vm(), new_sayer("b", MOCK_V1)->path);
    lw_plugin *earlier = load(main_vm(), new_sayer("a", MOCK_V1)->path);
    call_for_int(main_vm(), "a.set");
    exit_to_set = say_otherwise;
    call_for_int(main_vm(), "b.set");
    say(main_vm());
    assert_ok(lw_unmap(later));
    say(main_vm());
    assert_ok(lw_unmap(earlier));
    say(main_vm());
    assert_journal("otherwise exit:hi");
}

static const char *event_that_sets;

static void set_at_event(const char *event)
{
    if (strcmp(event, event_that_sets) == 0)
        mock_helpers.setsayexit(exit_to_set);
}

TEST(an_exit_from_an_initialiser_holds_in_each_vm_that_loads_the_plugin)
{
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    mock->quiet = true;
    mock->observe = set_at_event;
    event_that_sets = "init";
    lw_vm *other = new_vm();
    load(other, mock->path);
    say(other), say(main_vm());
    load(main_vm(), mock->path);
    say(main_vm());
    assert_journal("exit:hi exit:hi");
    lw_vm_destroy(other);
}

TEST(an_exit_from_a_factory_runs_in_that_session_and_is_rolled_back_with_it)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock->observe = set_at_event;
    event_that_sets = "create";
    const char *paths[] = {mock->path, "./absent"};
    assert_status(lw_load_all(main_vm(), COUNT(paths), paths, NULL, NULL), LW_UNREADABLE);
    take_journal();
    say(main_vm());
    assert_journal("");
    load(main_vm(), mock->path);
    take_journal();
    say(main_vm());
    assert_journal("a.enter(2) exit:hi a.leave(0)");
}

static void say_on_the_lane(RXPA_UNUSED const char *text, RXPA_UNUSED size_t length)
{
    assert_lane_held();
    note("held");
}

static void say_off_the_lane(RXPA_UNUSED const char *text, RXPA_UNUSED size_t length)
{
    assert_lane_free();
    note("free");
}

TEST(an_exit_takes_the_lane_if_any_of_its_plugins_procedures_does)
{
    assert_ok(load_with_policy(main_vm(), new_sayer("a", MOCK_V1)->path, "a.reset=legacy"));
    exit_to_set = say_on_the_lane;
    call_for_int(main_vm(), "a.set");
    say(main_vm());
    load(main_vm(), new_sayer("b", MOCK_V1)->path);
    exit_to_set = say_off_the_lane;
    call_for_int(main_vm(), "b.set");
    say(main_vm());
    assert_journal("held free");
}

static void say_and_try_to_leave(RXPA_UNUSED const char *text, RXPA_UNUSED size_t length)
{
    assert_status(lw_unmap(lw_next_plugin(main_vm(), NULL)), LW_BUSY);
    mock_helpers.resetsayexit();
    say(main_vm());
}

TEST(a_running_exit_keeps_its_plugin_and_may_reset_itself)
{
    load(main_vm(), new_sayer("a", MOCK_UNMARKED)->path);
    lw_on_say(main_vm(), say_as_host, "main");
    exit_to_set = say_and_try_to_leave;
    call_for_int(main_vm(), "a.set");
    say(main_vm());
    assert_journal("main:hi");
    assert_lane_free();
}
