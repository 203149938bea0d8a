/* Loading by id, from files and from the program itself. */
#include "tests/fixture/fixture.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

/* An absolute name for a directory of the test's, which it makes. */
static const char *directory(const char *name)
{
    static char names[8][PATH_MAX];
    static size_t count;
    mkdir(name, 0700);
    return realpath(name, names[count++ % COUNT(names)]);
}

static const char *join(const char *first, const char *separator, const char *second)
{
    static char joined[3 * PATH_MAX];
    snprintf(joined, sizeof joined, "%s%s%s", first, separator, second);
    return joined;
}

/* Puts a mock, whose manifest has that id, at PLACE/p.rxplugin. */
static struct mock *provide(const char *place, const char *id)
{
    static rxpa_plugin_manifest_v1 manifests[8];
    static size_t count;
    struct mock *mock = new_mock(place, MOCK_V1);
    manifests[count] = (rxpa_plugin_manifest_v1){sizeof *manifests, 1, 1, id};
    mock->own_manifests = true;
    mock->v1 = &manifests[count++];
    assert_int_equal(rename(mock->path, join(directory(place), "/", "p.rxplugin")), 0);
    snprintf(mock->path, sizeof mock->path, "%s/p.rxplugin", place);
    return mock;
}

static lw_status load_p(lw_provider_options search)
{
    return lw_load_provider(main_vm(), "p", &search, NULL, NULL);
}

static void assert_p_comes_from(lw_provider_options search, const char *path)
{
    lw_vm *vm = new_vm();
    lw_plugin *plugin;
    if (lw_load_provider(vm, "p", &search, NULL, &plugin) != LW_OK)
        fail_msg("%s", lw_vm_error(vm));
    assert_contains(lw_plugin_describe(plugin)->path, path);
    lw_vm_destroy(vm);
}

TEST(each_place_comes_before_the_next)
{
    provide("providers", "p"), provide("given", "p"), provide("variable", "p");
    write_file("program.rexx", "", 0);
    setenv("CREXX_PROVIDER_PATH", directory("variable"), 1);
    assert_p_comes_from((lw_provider_options){0}, "/variable/");
    lw_provider_options search = {.paths = directory("given")};
    assert_p_comes_from(search, "/given/");
    search.application = "program.rexx";
    assert_p_comes_from(search, "/providers/");
    rxpa_addfunc_for_plugin("p", note_run, "p.run", "b", "", "");
    assert_p_comes_from(search, "p.a");
}

TEST(a_provider_is_found_beside_the_executable)
{
    lw_plugin *plugin;
    assert_ok(lw_load_provider(main_vm(), "shapes", NULL, NULL, &plugin));
    assert_contains(lw_plugin_describe(plugin)->path, "/shapes.rxplugin");
}

TEST(one_that_the_vm_has_ends_the_search)
{
    lw_plugin *by_path = load(main_vm(), provide("own", "p")->path);
    mock_add(provide("other", "p"), "run", note_run, "", "");
    lw_provider_options search = {.paths = directory("other")};
    lw_plugin *by_id;
    assert_ok(lw_load_provider(main_vm(), "p", &search, NULL, &by_id));
    assert_ptr_equal(by_id, by_path);
    assert_status(
        lw_load_provider(main_vm(), "p", NULL, &(lw_load_options){.manifest_version = 2}, NULL),
        LW_WRONG_PLUGIN);
    search.procedure = "other.run";
    assert_status(load_p(search), LW_WRONG_PLUGIN);
    assert_error_has("has no procedure other.run");
}

TEST(lists_take_both_separators_and_untidy_items)
{
    provide("second", "p");
    static const char *const separators[] = {":", ";", "::", " ; ", "/;:", "\r\n;"};
    for (size_t i = 0; i < COUNT(separators); i++) {
        lw_provider_options search = {
            .paths = join(directory("first"), separators[i], directory("second"))};
        assert_p_comes_from(search, "/second/");
        setenv("CREXX_PROVIDER_PATH", search.paths, 1);
        assert_p_comes_from((lw_provider_options){0}, "/second/");
        unsetenv("CREXX_PROVIDER_PATH");
    }
}

TEST(nothing_is_found_through_the_current_directory)
{
    provide("providers", "p");
    copy_file("providers/p.rxplugin", "p.rxplugin");
    static const char *const lists[] = {"", ":", ";;", "/absent:", " ", ".", "./", "providers"};
    for (size_t i = 0; i < COUNT(lists); i++) {
        setenv("CREXX_PROVIDER_PATH", lists[i], 1);
        assert_status(load_p((lw_provider_options){.paths = lists[i], .application = ""}),
                      LW_NO_PROVIDER);
    }
    assert_error_has("providers (given by the host): it is not an absolute path");
    assert_journal("");
}

TEST(an_id_cannot_name_another_directory)
{
    char too_long[300] = "";
    memset(too_long, 'a', 247);
    const char *const bad[] = {"",   ".",  "..",  "../p", "a/p",    "/p",
                               "-p", "_p", "p q", "pé",   too_long, NULL};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_status(lw_load_provider(main_vm(), bad[i], NULL, NULL, NULL), LW_INVALID);
    const char *const good[] = {"0", "Rx.a_b-c", too_long + 1};
    for (size_t i = 0; i < COUNT(good); i++)
        assert_status(lw_load_provider(main_vm(), good[i], NULL, NULL, NULL), LW_NO_PROVIDER);
}

TEST(a_rejected_candidate_leaves_nothing_and_the_search_goes_on)
{
    struct mock *impostor = provide("impostor", "P");
    provide("real", "p");
    assert_ok(load_p(
        (lw_provider_options){.paths = join(directory("impostor"), ":", directory("real"))}));
    assert_journal("impostor.map impostor.init " ON_UNMAP("impostor.unmap ") "real.map real.init");
    assert_closed(impostor->path);
    assert_null(lw_next_plugin(main_vm(), lw_next_plugin(main_vm(), NULL)));
}

TEST(a_failed_search_names_each_place_and_why)
{
    provide("impostor", "q")->quiet = true;
    rename(new_mock("unmarked", MOCK_UNMARKED)->path,
           join(directory("unmarked"), "/", "p.rxplugin"));
    write_file(join(directory("empty"), "/", "p.rxplugin"), "", 0);
    setenv("CREXX_PROVIDER_PATH", join(directory("empty"), ";", "/absent"), 1);
    assert_status(load_p((lw_provider_options){
                      .application = "gone.rexx",
                      .paths = join(directory("impostor"), ":", directory("unmarked"))}),
                  LW_NO_PROVIDER);
    const char *const parts[] = {"cannot find the provider p",
                                 "the program (static providers): none",
                                 "gone.rexx (beside the application): that file cannot be found",
                                 "/impostor/p.rxplugin (given by the host)",
                                 "it has the id q, not p",
                                 "/unmarked/p.rxplugin (given",
                                 "has no manifest",
                                 "/empty/p.rxplugin (from CREXX_PROVIDER_PATH)",
                                 " empty",
                                 "/absent/p.rxplugin (from CREXX_PROVIDER_PATH): no such file",
                                 "/providers/p.rxplugin (beside the executable)"};
    const char *rest = lw_vm_error(main_vm());
    for (size_t i = 0; i < COUNT(parts); i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
    assert_journal(""); /* the file with no manifest did not run */
}

TEST(the_expected_signature_chooses_among_candidates)
{
    strcpy(mock_add(provide("old", "p"), "", note_run, ".int", "a=.int")->name, "p.run");
    strcpy(mock_add(provide("new", "p"), "", note_run, ".int", "a=.string,?b=.int")->name, "p.run");
    lw_provider_options search = {.paths = join(directory("old"), ";", directory("new")),
                                  .procedure = "P.Run"};
    assert_p_comes_from(search, "/old/");
    search.returns = ".INT";
    search.arguments = "text = .string, ?count=.int";
    assert_p_comes_from(search, "/new/");
    search.returns = ".float";
    assert_status(load_p(search), LW_NO_PROVIDER);
    assert_error_has("declares p.run as .int (a=.int), not .float (text");
    search.returns = "float";
    assert_status(load_p(search), LW_BAD_SIGNATURE);
    search.procedure = NULL;
    assert_status(load_p(search), LW_INVALID);
}

TEST(an_expected_method_is_written_without_its_receiver)
{
    lw_provider_options search = {.procedure = "shapes.square.grow", .arguments = "n=.int"};
    assert_ok(lw_load_provider(main_vm(), "shapes", &search, NULL, NULL));
}

TEST(a_failure_that_is_not_the_candidates_ends_the_search)
{
    struct mock *refusing = new_mock("mock_v2", MOCK_V2);
    refusing->refuses = "create";
    lw_provider_options search = {.paths = directory(".")};
    assert_status(lw_load_provider(main_vm(), "mock_v2", &search, NULL, NULL), LW_NO_SESSION);
    assert_status(lw_load_provider(main_vm(), "mock_v2", &search,
                                   &(lw_load_options){.policy = "x=fast"}, NULL),
                  LW_BAD_POLICY);
}

static void note_place(RXPA_UNUSED void *data, const lw_provider_place *place)
{
    note("%s%s", strrchr(join("/", "", place->directory), '/') + 1, place->problem ? "!" : "");
}

static void note_candidate(RXPA_UNUSED void *data, const char *id, const char *path)
{
    note("%s%s", id, !path ? "(linked)" : access(path, R_OK) == 0 ? "" : "?");
}

TEST(listing_runs_no_plugin_code)
{
    provide("given", "q");
    write_file("given/notes.txt", "", 0);
    write_file("given/.hidden.rxplugin", "", 0);
    directory("given/folder.rxplugin");
    setenv("CREXX_PROVIDER_PATH", "relative:/absent", 1);
    lw_provider_options search = {.paths = directory("given")};
    assert_ok(lw_list_provider_places(&search, note_place, NULL));
    assert_journal("given relative! absent providers");
    assert_ok(lw_list_providers(&search, note_candidate, NULL));
    assert_journal("early(linked) p shapes");
}

static void add_one(RXPA_UNUSED rxinteger argc, void **argv, void *result, RXPA_UNUSED void *signal)
{
    rxpa_setint(result, rxpa_getint(argv[0]) + 1);
}

/* Every test of this program has it, those of lw_use_allocator and lw_use_helpers among them. */
__attribute__((constructor)) static void register_before_main(void)
{
    char name[] = "early.next";
    rxpa_addfunc_for_plugin("early", add_one, name, "b", ".int", "n=.int");
    *name = '\0';
    rxpa_register_static_plugin_capability("early", RXPA_PLUGIN_CAP_PROCESS_REENTRANT);
}

static lw_plugin *load_linked(lw_vm *vm, const char *id)
{
    lw_plugin *plugin;
    if (lw_load_provider(vm, id, NULL, NULL, &plugin) != LW_OK)
        fail_msg("%s", lw_vm_error(vm));
    return plugin;
}

static lw_policy policy_of(const char *name)
{
    return lw_describe(find(main_vm(), name))->policy;
}

TEST(a_provider_that_registered_before_main_is_called_as_it_claims)
{
    assert_absent("early.next");
    const lw_plugin_info *info = lw_plugin_describe(load_linked(main_vm(), "early"));
    assert_string_equal(info->id, "early");
    assert_int_equal(info->manifest_version, 1);
    assert_int_equal(policy_of("early.next"), LW_REENTRANT);
    lw_value *value = number(41);
    assert_ok(CALL(find(main_vm(), "early.next"), value, value));
    assert_int_equal(lw_get_int(value), 42);
}

TEST(a_static_provider_takes_overrides_by_its_whole_id)
{
    rxpa_addfunc_for_plugin("a.b", note_run, "ab.run", "b", "", "");
    assert_ok(lw_load_provider(main_vm(), "a.b", NULL, &(lw_load_options){.policy = "a=reentrant"},
                               NULL));
    assert_int_equal(policy_of("ab.run"), LW_LEGACY);
    assert_status(lw_load_provider(main_vm(), "a.b", NULL,
                                   &(lw_load_options){.policy = "a.b=reentrant"}, NULL),
                  LW_POLICY_CONFLICT);
    assert_status(lw_load_provider(main_vm(), "early", NULL,
                                   &(lw_load_options){.policy = "early=private"}, NULL),
                  LW_NOT_PRIVATE);
    setenv("LANEWAY_POLICY", "early=legacy", 1);
    load_linked(main_vm(), "early");
    assert_int_equal(policy_of("early.next"), LW_LEGACY);
}

TEST(claims_that_are_unknown_or_disagree_leave_it_legacy)
{
    rxpa_register_static_plugin_capability("odd", 3);
    rxpa_addfunc_for_plugin("odd", note_run, "odd.run", "b", "", "");
    rxpa_register_static_plugin_capability("early", 0);
    rxpa_register_static_plugin_capability("early", RXPA_PLUGIN_CAP_PROCESS_REENTRANT);
    load_linked(main_vm(), "odd"), load_linked(main_vm(), "early");
    assert_int_equal(lw_describe(find(main_vm(), "odd.run"))->declared, LW_DECLARED_MALFORMED);
    assert_int_equal(policy_of("odd.run"), LW_LEGACY);
    assert_int_equal(policy_of("early.next"), LW_LEGACY);
}

static struct mock *session_keeper;

static void *create_session(void)
{
    return mock_create_session(session_keeper);
}

TEST(a_static_manifest_gives_sessions_whenever_it_is_registered)
{
    session_keeper = new_mock("s", MOCK_V2);
    rxpa_plugin_manifest_v2 manifest = {sizeof manifest,
                                        2,
                                        "before",
                                        mock_claim,
                                        create_session,
                                        mock_destroy_session,
                                        mock_enter_session,
                                        mock_leave_session,
                                        NULL};
    rxpa_register_static_plugin_manifest_v2(&manifest);
    rxpa_addfunc_for_plugin("before", note_run, "before.run", "b", "", "");
    rxpa_addfunc_for_plugin("after", note_run, "after.run", "b", "", "");
    manifest.plugin_id = "after";
    rxpa_register_static_plugin_manifest_v2(&manifest);
    manifest = (rxpa_plugin_manifest_v2){0};

    lw_vm *vm = new_vm();
    load_linked(vm, "before"), load_linked(vm, "after");
    call_for_int(vm, "before.run"), call_for_int(vm, "after.run");
    lw_vm_destroy(vm);
    assert_journal("s.create(1) s.create(2) s.enter(1) ran s.leave(0) s.enter(2) ran s.leave(0) "
                   "s.destroy(2) s.destroy(1)");
}

static void initialise(void)
{
    assert_lane_held();
    note("init");
    rxpa_addfunc(note_run, "elsewhere.run", "b", "", "");
}

TEST(a_static_initialiser_runs_once_on_the_lane_at_the_first_load)
{
    rxpa_register_static_plugin_initializer("late", initialise);
    assert_journal("");
    lw_vm *other = new_vm();
    load_linked(other, "late"), load_linked(main_vm(), "late");
    lw_vm_destroy(other);
    call_for_int(main_vm(), "elsewhere.run");
    assert_journal("init ran");
}

TEST(without_an_id_a_registration_goes_by_its_namespace)
{
    rxpa_addfunc(note_run, "old.run", "b", "", "");
    assert_non_null(lw_plugin_find(load_linked(main_vm(), "old"), "old.run"));

    rxpa_addclass("ns.box", "b", ".unknown");
    rxpa_addfunc_for_plugin("rxboxes", add_one, "ns.box.next", "b", ".int", "");
    assert_string_equal(lw_plugin_class(load_linked(main_vm(), "rxboxes"), 0)->name, "ns.box");
    assert_int_equal(lw_describe(find(main_vm(), "ns.box.next"))->signature->count, 1);
}

TEST(declarations_are_a_provider_but_never_hide_code)
{
    rxpa_addfunc_for_plugin("p", NULL, "p.run", "b", "", "");
    assert_ok(load_p((lw_provider_options){0}));
    assert_status(lw_call(find(main_vm(), "p.run"), 0, NULL, NULL), LW_BAD_SIGNATURE);
    assert_error_has("only declared");
    provide("given", "p");
    assert_p_comes_from((lw_provider_options){.paths = directory("given")}, "/given/");

    rxpa_addclass("shapes.square", "b", ".unknown");
    assert_non_null(lw_plugin_find(load_linked(main_vm(), "shapes"), "shapes.square.area"));

    rxpa_addfunc_for_plugin("both", NULL, "both.run", "b", "", "");
    rxpa_addfunc_for_plugin("both", note_run, "both.run", "b", "", "");
    assert_int_equal(lw_plugin_describe(load_linked(main_vm(), "both"))->proc_count, 1);
    assert_ok(lw_call(find(main_vm(), "both.run"), 0, NULL, NULL));
}

TEST(a_library_that_brings_a_provider_outlasts_its_closing)
{
    void *library = dlopen(PLUGIN_DIRECTORY "/libshapes.so", RTLD_NOW);
    assert_non_null(library);
    dlclose(library);
    assert_string_equal(lw_plugin_describe(load_linked(main_vm(), "shapes"))->path, "shapes.a");
    lw_value *shape = blank();
    assert_ok(lw_construct(main_vm(), "shapes.shape", "unit", 0, NULL, shape));
    assert_ok(lw_call_method(main_vm(), "describe", 1, &shape, shape));
    assert_string_equal(lw_get_string(shape), "area 1");
}

TEST(each_library_of_a_provider_outlasts_its_closing)
{
    rxpa_addfunc(note_run, "shapes.run", "b", "", "");
    void *library = dlopen(PLUGIN_DIRECTORY "/libannex.so", RTLD_NOW);
    assert_non_null(library);
    dlclose(library);
    load_linked(main_vm(), "shapes");
    assert_int_equal(call_for_int(main_vm(), "shapes.sides"), 4);
}

static void register_code(void)
{
    rxpa_addfunc(note_run, "any.run", "b", "", "");
}

static void register_declaration(void)
{
    rxpa_addfunc(NULL, "any.run", "b", "", "");
}

TEST(plugins_that_share_the_default_id_cannot_share_a_claim)
{
    rxpa_register_static_plugin_initializer("rxplugin", register_code);
    rxpa_register_static_plugin_initializer("rxplugin", register_declaration);
    rxpa_register_static_plugin_capability("rxplugin", RXPA_PLUGIN_CAP_PROCESS_REENTRANT);
    assert_ok(lw_unmap(load_linked(main_vm(), "rxplugin")));
    rxpa_register_static_plugin_initializer("rxplugin", register_code);
    assert_status(lw_load_provider(main_vm(), "rxplugin", NULL, NULL, NULL), LW_NO_PROVIDER);
    assert_error_has("2 plugins with the default id");
}

static void register_and_load(void *id)
{
    lw_vm *vm = new_vm();
    for (int i = 0; i < 50; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s%d", (const char *)id, i);
        rxpa_addfunc_for_plugin(name, add_one, name, "b", ".int", "n=.int");
        assert_non_null(lw_plugin_find(load_linked(vm, name), name));
        load_linked(vm, "early");
    }
    lw_vm_destroy(vm);
}

TEST(threads_may_register_and_load_at_once)
{
    struct task *other = start_task(register_and_load, "a");
    register_and_load("b");
    finish_task(other);
}

TEST(a_vms_plugins_and_their_procedures_can_be_enumerated)
{
    assert_null(lw_next_plugin(main_vm(), NULL));
    lw_plugin *plugins[2];
    for (size_t i = 0; i < COUNT(plugins); i++) {
        struct mock *mock = new_mock(i ? "b" : "a", MOCK_V2);
        mock_add(mock, "own", note_run, "", "");
        strcpy(mock_add(mock, "", note_run, "", "")->name, "common.Name");
        plugins[i] = load(main_vm(), mock->path);
    }
    assert_ptr_equal(lw_next_plugin(main_vm(), NULL), plugins[0]);
    assert_ptr_equal(lw_next_plugin(main_vm(), plugins[0]), plugins[1]);
    assert_null(lw_next_plugin(main_vm(), plugins[1]));

    assert_string_equal(lw_describe(lw_plugin_proc(plugins[1], 0))->name, "b.own");
    assert_null(lw_plugin_proc(plugins[1], 2));
    assert_ptr_equal(lw_plugin_find(plugins[1], "common.name"), lw_plugin_proc(plugins[1], 1));
    assert_ptr_equal(find(main_vm(), "common.name"), lw_plugin_proc(plugins[0], 1));
    assert_null(lw_plugin_find(plugins[1], "a.own"));
    assert_error_has("b.rxplugin has no procedure called a.own");
}

TEST(another_id_or_version_is_refused_before_a_session_is_made)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    assert_status(lw_load(main_vm(), mock->path, &(lw_load_options){.id = "mock_v1"}, NULL),
                  LW_WRONG_PLUGIN);
    assert_error_has("has the id mock_v2, not mock_v1");
    assert_status(lw_load(main_vm(), mock->path, &(lw_load_options){.manifest_version = 1}, NULL),
                  LW_WRONG_PLUGIN);
    assert_error_has("version 2, not 1");
    assert_int_equal(mock->sessions_made, 0);
    assert_closed(mock->path);

    lw_load_options expected = {.id = "mock_v2", .manifest_version = 2};
    assert_status(lw_load(main_vm(), new_mock("b", MOCK_UNMARKED)->path, &expected, NULL),
                  LW_WRONG_PLUGIN);
    lw_plugin *plugin;
    assert_ok(lw_load(main_vm(), mock->path, &expected, &plugin));
    assert_string_equal(lw_plugin_describe(plugin)->id, "mock_v2");
    assert_int_equal(lw_plugin_describe(plugin)->manifest_version, 2);
}
