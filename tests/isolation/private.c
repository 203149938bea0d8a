/* Private copies. */
#include "tests/isolation/isolation.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t count_copies(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    size_t count = 0;
    for (char line[1024]; fgets(line, sizeof line, maps);)
        count += strstr(line, "/memfd:") && strstr(line, " r-xp ");
    fclose(maps);
    return count;
}

static void assert_each_counts_alone(const char *path, const char *policy, const char *next)
{
    lw_vm *one = vm_with(path, policy);
    assert_int_equal(call_for_int(one, next), 1);
    lw_vm *two = vm_with(path, policy);
    assert_int_equal(call_for_int(two, next), 1);
    assert_int_equal(call_for_int(one, next), 2);
    assert_policy(one, next, "private");
    assert_int_equal(count_copies(), 2);

    lw_vm_destroy(one);
    lw_vm *three = vm_with(path, policy);
    assert_int_equal(call_for_int(three, next), 1);
    assert_int_equal(call_for_int(two, next), 2);
    lw_vm_destroy(two);
    lw_vm_destroy(three);
    assert_int_equal(count_copies(), 0);
}

TEST(each_vm_has_statics_that_end_with_it)
{
    need_unmapping();
    assert_each_counts_alone(OWN("own"), "own=private", "own.next");
}

#ifdef HAVE_UNIQUE
TEST(so_it_is_with_those_that_cxx_makes_unique)
{
    assert_ok(load_with_policy(main_vm(), OWN("unique"), NULL));
    assert_int_equal(call_for_int(main_vm(), "unique.next"), 1);
    assert_each_counts_alone(OWN("unique"), "unique=private", "unique.next");
    assert_int_equal(call_for_int(main_vm(), "unique.next"), 2);
}

TEST(the_copy_that_first_needs_the_cxx_runtime_goes_too)
{
    assert_each_counts_alone(OWN("unique"), "unique=private", "unique.next");
}
#endif

#ifdef CAN_THROW
static void complain(void *vm)
{
    lw_call(find(vm, "unique.complain"), 0, NULL, NULL);
}

static void collect_elsewhere(RXPA_UNUSED void *argument)
{
    lw_vm_destroy(new_vm());
}

static void destroy_vm(void *vm)
{
    lw_vm_destroy(vm);
    finish_task(start_task(collect_elsewhere, NULL));
    assert_int_equal(count_copies(), 1);
}

TEST(a_copy_outlasts_its_exception)
{
    bool (*catch_complaint)(void (*)(void *), void (*)(void *), void *) =
        dlsym(dlopen(OWN("unique"), RTLD_NOW), "catch_complaint");
    assert_true(catch_complaint(complain, destroy_vm, vm_with(OWN("unique"), "unique=private")));
    lw_vm_collect(main_vm());
    assert_int_equal(count_copies(), 0);
}
#endif

TEST(a_copy_ignores_the_original_in_the_global_scope)
{
    need_unmapping();
    const int64_t *original = dlsym(dlopen(OWN("own"), RTLD_NOW | RTLD_GLOBAL), "own_count");
    assert_each_counts_alone(OWN("own"), "own=private", "own.next");
    assert_int_equal(*original, 0);
}

TEST(a_copy_does_not_answer_to_the_soname)
{
    need_unmapping();
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=private"));
    assert_null(dlopen("libown.so.1", RTLD_NOW | RTLD_NOLOAD));
    assert_non_null(dlopen(OWN("own"), RTLD_NOW));
    assert_non_null(dlopen("libown.so.1", RTLD_NOW | RTLD_NOLOAD));
}

TEST(a_copy_never_waits_for_the_lane)
{
    need_unmapping();
    struct task *occupant = occupy_lane();
    lw_vm *vm = vm_with(OWN("own"), "own=private");
    lw_value *token = result_of(vm, "own.token");
    assert_ok(lw_value_copy(lw_value_create(vm), token));
    lw_value_destroy(token);
    assert_int_equal(call_for_int(vm, "own.next"), 101);
    lw_vm_destroy(vm);
    assert_int_equal(count_copies(), 0);
    vacate_lane(occupant);
}

TEST(many_vms_need_no_descriptors)
{
    need_unmapping();
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32}), 0);
    static lw_vm *vms[MANY_VMS];
    for (size_t i = 0; i < COUNT(vms); i++) {
        vms[i] = vm_with(OWN("own"), "own=private");
        assert_int_equal(call_for_int(vms[i], "own.next"), 1);
    }
    for (size_t i = 0; i < COUNT(vms); i++) {
        assert_int_equal(call_for_int(vms[i], "own.next"), 2);
        lw_vm_destroy(vms[i]);
    }
    assert_int_equal(count_copies(), 0);
}

static void churn(RXPA_UNUSED void *argument)
{
    for (int round = 0; round < 30; round++) {
        lw_vm *vm = vm_with(OWN("own"), "own=private");
        for (int64_t call = 1; call < 100; call++)
            assert_int_equal(call_for_int(vm, "own.next"), call);
        lw_vm_destroy(vm);
    }
}

TEST(threads_make_and_drop_copies_at_once)
{
    need_unmapping();
    struct task *tasks[4];
    for (size_t i = 0; i < COUNT(tasks); i++)
        tasks[i] = start_task(churn, NULL);
    for (size_t i = 0; i < COUNT(tasks); i++)
        finish_task(tasks[i]);
    assert_int_equal(count_copies(), 0);
}

TEST(a_vm_has_one_copy_and_cannot_change_its_mind)
{
    need_unmapping();
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=private"));
    assert_int_equal(call_for_int(main_vm(), "own.next"), 1);
    assert_ok(load_with_policy(main_vm(), OWN("own"), "own=private"));
    assert_true(lw_plugin_describe(load(main_vm(), OWN("own")))->is_private);
    assert_int_equal(count_copies(), 1);
    assert_status(load_with_policy(main_vm(), OWN("own"), "own=legacy"), LW_POLICY_CONFLICT);
    assert_int_equal(call_for_int(main_vm(), "own.next"), 2);

    lw_vm *sharer = vm_with(OWN("own"), NULL);
    assert_int_equal(call_for_int(sharer, "own.next"), 1);
    assert_status(load_with_policy(sharer, OWN("own"), "own=private"), LW_POLICY_CONFLICT);
    lw_vm_destroy(sharer);
}

TEST(a_copy_has_its_own_session_and_ends_after_it)
{
    need_unmapping();
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "run", note_run, "", "");
    lw_vm *vm = vm_with(mock->path, "a=private");
    call_for_int(vm, "a.run");
    lw_vm_destroy(vm);
    assert_journal("a.map a.init a.create(1) a.enter(1) ran a.leave(0) a.destroy(1) a.unmap");
}

TEST(a_failed_transaction_drops_its_copy)
{
    need_unmapping();
    const char *paths[] = {OWN("own"), "missing.rxplugin"};
    assert_status(
        lw_load_all(main_vm(), 2, paths, &(lw_load_options){.policy = "own=private"}, NULL),
        LW_UNREADABLE);
    assert_int_equal(count_copies(), 0);
}

TEST(its_payloads_stay_in_its_vm_and_keep_it_mapped)
{
    need_unmapping();
    lw_vm *vm = vm_with(OWN("own"), "own=private");
    lw_value *parent = lw_value_create(vm);
    assert_ok(lw_value_copy(lw_insert_child(parent, 0), result_of(vm, "own.token")));
    assert_ok(lw_value_copy(lw_value_create(vm), parent));
    lw_value *elsewhere = number(7);
    assert_status(lw_value_copy(elsewhere, parent), LW_NOT_PRIVATE);
    assert_int_equal(lw_get_int(elsewhere), 7);

    assert_ok(lw_unload(load(vm, OWN("own"))));
    assert_int_equal(count_copies(), 1);
    lw_vm_destroy(vm);
    assert_int_equal(count_copies(), 0);
}

#define IMPORT "an_import_whose_name_is_replaced"

static const char *importing(const char *function)
{
    remove("own.rxplugin");
    copy_file(OWN("importer"), "own.rxplugin");
    patch_file("own.rxplugin", IMPORT, function, strlen(function) + 1);
    return "own.rxplugin";
}

TEST(a_user_of_libcs_state_stays_on_the_lane)
{
    need_unmapping();
    static const char *const functions[] = {"strtok",   "localtime",    "rand",
                                            "setenv",   "chdir",        "dlopen",
                                            "getutent", "__wctomb_chk", "optind"};
    for (size_t i = 0; i < COUNT(functions); i++) {
        lw_vm *vm = vm_with(importing(functions[i]), "own=private,own.version=reentrant");
        assert_policy(vm, "own.next", "legacy");
        assert_contains(lw_describe(find(vm, "own.next"))->reason, functions[i]);
        assert_policy(vm, "own.version", "reentrant");
        lw_vm_destroy(vm);
    }
    assert_ok(load_with_policy(main_vm(), importing("strtok_r"), "own=private"));
    assert_policy(main_vm(), "own.next", "private");
}

PROCEDURE(expect_lane)
{
    assert_lane_held();
}

static void finalize_on_lane(RXPA_UNUSED void *value)
{
    assert_lane_held();
    note("finalised");
}

PROCEDURE(borrow_hooks)
{
    static const rxpa_native_payload_ops hosts = {"host's", NULL, finalize_on_lane};
    SETNATIVEPAYLOAD(RETURN, "h", 1, &hosts, 0);
}

TEST(hooks_that_are_not_the_copys_own_run_on_the_lane)
{
    need_unmapping();
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    mock_add(mock, "borrow", borrow_hooks, ".binary", "");
    mock->quiet = true;
    assert_ok(load_with_policy(main_vm(), mock->path, "a=private"));
    assert_policy(main_vm(), "a.borrow", "private");
    lw_value_destroy(result_of(main_vm(), "a.borrow"));
    assert_journal("finalised");
}

TEST(a_library_beside_the_plugin_is_found_and_keeps_it_on_the_lane)
{
    need_unmapping();
    copy_file(PLUGIN("sums"), "sums.rxplugin");
    struct mock *mock = new_mock("a", MOCK_DEPENDENT);
    mock_add(mock, "run", expect_lane, "", "");
    lw_vm *one = vm_with(mock->path, "a=private");
    lw_vm *two = vm_with(mock->path, "a=private");
    assert_journal("a.map a.init a.map a.init");
    assert_contains(lw_describe(find(two, "a.run"))->reason, "sums.rxplugin");
    call_for_int(two, "a.run");
    lw_vm_destroy(one);
    lw_vm_destroy(two);
    assert_int_equal(count_copies(), 0);
    assert_closed(mock->path);
    assert_true(is_mapped("sums.rxplugin"));
}

TEST(so_does_a_library_that_the_plugin_does_not_name)
{
    need_unmapping();
    assert_non_null(dlopen(OWN("own"), RTLD_NOW | RTLD_GLOBAL));
    assert_ok(load_with_policy(main_vm(), importing("own_next"), "own=private"));
    assert_policy(main_vm(), "own.next", "legacy");
    assert_contains(lw_describe(find(main_vm(), "own.next"))->reason, "uses own.rxplugin");
}

TEST(a_copy_that_could_not_be_put_away_in_time_goes_later)
{
    need_unmapping();
    lw_vm *vm = vm_with(importing("rand"), "own=private");
    lw_set_deadline(1000000);
    struct task *occupant = occupy_lane();
    lw_vm_destroy(vm);
    assert_int_equal(count_copies(), 1);
    vacate_lane(occupant);
    lw_vm_collect(main_vm());
    assert_int_equal(count_copies(), 0);
}

static void assert_refused(const char *path, const char *policy, const char *reason)
{
    assert_status(load_with_policy(main_vm(), path, policy), LW_NOT_PRIVATE);
    assert_error_has(reason);
    assert_int_equal(count_copies(), 0);
}

TEST(what_could_not_be_reclaimed_is_refused_with_the_reason)
{
#ifdef __GLIBC__
    static const char *const functions[] = {"pthread_key_create", "__cxa_thread_atexit",
                                            "pthread_create", "sigaction", "putenv"};
    for (size_t i = 0; i < COUNT(functions); i++)
        assert_refused(importing(functions[i]), "own=private", functions[i]);
    assert_refused(OWN("lasting"), "lasting=private", "nodelete");
#ifdef __x86_64__
    assert_refused(HAZARD_PLUGINS "/big_tls.rxplugin", "big_tls=private", "initial-exec");
#endif

    size_t size;
    Elf64_Ehdr *header = (Elf64_Ehdr *)(void *)read_file(OWN("own"), &size);
    header->e_shoff = 0;
    write_file("bare.rxplugin", header, size);
    free(header);
    assert_refused("bare.rxplugin", "bare=private", "section headers");
#else
    assert_refused(OWN("own"), "own=private", "never unmaps");
#endif
}

TEST(a_library_that_needs_the_plugins_symbols_is_refused)
{
    need_unmapping();
    copy_file(OWN("importer"), "sums.rxplugin");
    patch_file("sums.rxplugin", "_initfuncs", "_", 2);
    patch_file("sums.rxplugin", IMPORT, "_initfuncs", sizeof "_initfuncs");
    assert_refused(new_mock("a", MOCK_DEPENDENT)->path, "a=private", "needs its _initfuncs");
}

TEST(a_folder_that_cannot_be_in_a_run_path_is_refused)
{
    need_unmapping();
    assert_int_equal(mkdir("a:b", 0700) | chdir("a:b"), 0);
    copy_file(PLUGIN("sums"), "sums.rxplugin");
    assert_refused(new_mock("a", MOCK_DEPENDENT)->path, "a=private", "$ORIGIN");
}

TEST(a_deleted_files_copy_is_not_taken_for_the_next_file)
{
    need_unmapping();
    copy_file(OWN("own"), "own.rxplugin");
    assert_ok(load_with_policy(main_vm(), "own.rxplugin", "own=private"));
    assert_int_equal(remove("own.rxplugin"), 0);
    copy_file(PLUGIN("sums"), "sums.rxplugin"); /* which ext4 gives the same inode */
    assert_false(lw_plugin_describe(load(main_vm(), "sums.rxplugin"))->is_private);
}

#if HAVE_FFI
static lw_status declare(const char *policy, const char *prototype, lw_plugin **plugin)
{
    lw_load_options options = {.policy = policy, .declarations = prototype};
    return lw_load(main_vm(), "./own_next.so", &options, plugin);
}

TEST(a_vm_has_one_copy_of_a_c_library_however_it_is_declared)
{
    need_unmapping();
    copy_file(OWN("own"), "own_next.so");
    lw_plugin *plugins[3];
    assert_ok(declare("own_next=private", "long own_next(void);", &plugins[0]));
    assert_ok(declare("own_next=private", "int64_t own_next(void);", &plugins[1]));
    assert_ok(declare(NULL, "long long own_next(void);", &plugins[2]));
    assert_status(declare("own_next=legacy", "ssize_t own_next(void);", NULL), LW_POLICY_CONFLICT);
    for (size_t i = 0; i < COUNT(plugins); i++) {
        assert_int_equal(count_copies(), 1);
        assert_int_equal(call_for_int(main_vm(), "own_next"), i + 1);
        assert_ok(lw_unload(plugins[i]));
    }
    assert_int_equal(count_copies(), 0);
}

TEST(a_function_with_its_files_name_is_not_private_without_a_copy)
{
    copy_file(OWN("own"), "own_next.so");
    assert_ok(declare("own_next=private,own_next.so=legacy", "long own_next(void);", NULL));
    assert_policy(main_vm(), "own_next", "legacy");
}
#endif

TEST(one_procedure_cannot_be_private)
{
    assert_status(load_with_policy(main_vm(), OWN("own"), "own.next=private"), LW_BAD_POLICY);
    assert_error_has("own.rxplugin=private");
}
