/* Unmapping, and loading a file that has been rebuilt. */
#include "tests/isolation/isolation.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH "./own.rxplugin"

static lw_plugin *load_own(lw_vm *vm)
{
    copy_file(OWN("own"), PATH);
    return load(vm, PATH);
}

static void write_version_2(const char *original, const char *path)
{
    copy_file(original, path);
    patch_file(path, "version 1", "version 2", 9);
    assert_int_equal(
        utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_sec = 1}, {.tv_sec = 1}}, 0), 0);
}

#define assert_version(vm, expected)                                                               \
    assert_string_equal(lw_get_string(result_of(vm, "own.version")), expected)

TEST(code_goes_with_the_last_vm_that_has_it)
{
    need_unmapping();
    lw_plugin *plugin = load_own(main_vm());
    lw_vm *other = vm_with(PATH, NULL);
    assert_int_equal(call_for_int(main_vm(), "own.next"), 1);
    assert_ok(lw_unmap(plugin));
    assert_absent("own.next");
    assert_int_equal(call_for_int(other, "own.next"), 2);
    lw_vm_destroy(other);
    assert_closed(PATH);

    assert_ok(load_with_policy(main_vm(), PATH, "own=lane:x"));
    assert_int_equal(call_for_int(main_vm(), "own.next"), 1);
}

TEST(a_load_in_the_meantime_keeps_it)
{
    lw_plugin *plugin = load_own(main_vm());
    lw_vm *other = vm_with(PATH, NULL);
    assert_ok(lw_unmap(plugin));
    assert_ok(lw_unload(load(main_vm(), PATH)));
    lw_vm_destroy(other);
    assert_true(is_mapped(PATH));
}

TEST(any_payload_with_its_hooks_keeps_it)
{
    static const char *const makers[] = {"own.token", "own.label"};
    copy_file(OWN("own"), PATH);
    for (size_t i = 0; i < COUNT(makers); i++) {
        lw_vm *vm = new_vm();
        lw_plugin *plugin = load(vm, PATH);
        lw_value *original = result_of(vm, makers[i]);
        const lw_payload_hooks *hooks;
        lw_get_payload(original, NULL, &hooks);
        lw_value *made_by_host = lw_value_create(vm);
        assert_ok(lw_set_payload(made_by_host, "h", 1, hooks));
        lw_value_destroy(original);
        lw_value *copy = blank();
        assert_ok(lw_value_copy(copy, made_by_host));

        assert_ok(lw_unmap(plugin));
        lw_vm_destroy(vm);
        assert_true(is_mapped(PATH));
        lw_value_clear(copy);
        assert_closed(PATH);
    }
}

static void drop_own_payload(void *value)
{
    lw_value_clear(value);
    note("finalised");
}

PROCEDURE(make_token)
{
    static const rxpa_native_payload_ops ops = {"token", NULL, drop_own_payload};
    SETNATIVEPAYLOAD(RETURN, "t", 1, &ops, 0);
}

TEST(it_outlasts_a_finaliser_that_drops_its_own_payload)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "token", make_token, ".binary", "");
    lw_plugin *plugin = load(main_vm(), mock->path);
    lw_value *token = result_of(main_vm(), "a.token");
    take_journal();
    assert_ok(lw_unmap(plugin));
    assert_journal("");
    lw_value_destroy(token);
    assert_journal("finalised a.destroy(1)" ON_UNMAP(" a.unmap"));
}

static lw_plugin *running;

PROCEDURE(unmap_self)
{
    note("%s", lw_status_name(lw_unmap(running)));
}

TEST(a_plugin_in_a_call_is_not_unmapped_then_or_later)
{
    struct mock *mock = new_mock("a", MOCK_UNMARKED);
    mock_add(mock, "go", unmap_self, "", "");
    running = load(main_vm(), mock->path);
    call_for_int(main_vm(), "a.go");
    assert_ok(lw_unload(running));
    assert_journal("a.map a.init LW_BUSY");
}

TEST(a_file_rebuilt_after_unmapping_gives_the_new_code)
{
    need_unmapping();
    assert_ok(lw_unmap(load_own(main_vm())));
    write_version_2(OWN("own"), PATH);
    load(main_vm(), PATH);
    assert_version(main_vm(), "version 2");
}

TEST(a_replaced_file_is_refused_until_the_vm_unloads_the_old)
{
    lw_plugin *old = load_own(main_vm());
    write_version_2(OWN("own"), "new");
    assert_int_equal(rename("new", PATH), 0);
    assert_status(lw_load(main_vm(), "own.rxplugin", NULL, NULL), LW_FILE_CHANGED);
    assert_error_has("unload the old");
    assert_version(main_vm(), "version 1");

    assert_ok(lw_unload(old));
    load(main_vm(), PATH);
    assert_version(main_vm(), "version 2");
}

/* Without truncating it, which would take the old code's data from under its destructors. */
static void overwrite_in_place(void)
{
    assert_int_equal(
        utimensat(AT_FDCWD, PATH, (struct timespec[]){{.tv_sec = 1}, {.tv_sec = 1}}, 0), 0);
}

TEST(code_that_the_loader_keeps_is_not_taken_for_new)
{
    copy_file(OWN("lasting"), PATH);
    assert_ok(lw_unmap(load(main_vm(), PATH)));
    assert_ok(lw_unmap(load(main_vm(), PATH)));
    overwrite_in_place();
    assert_status(lw_load(main_vm(), PATH, NULL, NULL), LW_FILE_CHANGED);

    write_version_2(OWN("lasting"), "new");
    assert_int_equal(rename("new", PATH), 0);
    load(main_vm(), PATH);
    assert_version(main_vm(), "version 2");
}

TEST(code_that_the_loader_has_let_go_of_since_is_forgotten)
{
    need_unmapping();
    lw_plugin *plugin = load_own(main_vm());
    void *hosts = dlopen(PATH, RTLD_NOW);
    assert_ok(lw_unmap(plugin));
    assert_int_equal(dlclose(hosts), 0);
    write_version_2(OWN("own"), PATH);
    load(main_vm(), PATH);
    assert_version(main_vm(), "version 2");
}

TEST(an_older_build_that_is_kept_does_not_hold_up_a_newer)
{
    need_unmapping();
    assert_ok(lw_unload(load_own(main_vm())));
    assert_int_equal(remove(PATH), 0);
    assert_ok(lw_unmap(load_own(main_vm())));
    write_version_2(OWN("own"), PATH);
    load(main_vm(), PATH);
    assert_version(main_vm(), "version 2");
}

/* Changes one byte, and leaves the size and the modification time. */
static void overwrite_unseen(void)
{
    size_t size;
    char *bytes = read_file(PATH, &size);
    off_t digit = (char *)memmem(bytes, size, "version 1", 9) + 8 - bytes;
    free(bytes);
    struct stat was;
    int file = open(PATH, O_WRONLY);
    assert_int_equal(fstat(file, &was), 0);
    assert_int_equal(pwrite(file, "2", 1, digit), 1);
    assert_int_equal(futimens(file, (struct timespec[]){was.st_atim, was.st_mtim}), 0);
    close(file);
}

TEST(a_change_is_seen_though_the_size_and_the_time_are_the_same)
{
    need_unmapping();
    load_own(main_vm());
    lw_vm *copier = vm_with(PATH, "own=private");
    assert_int_equal(chmod(PATH, 0700), 0);
    load(main_vm(), PATH);
    load(copier, PATH);

    overwrite_unseen();
    assert_status(lw_load(main_vm(), PATH, NULL, NULL), LW_FILE_CHANGED);
    assert_status(lw_load(copier, PATH, NULL, NULL), LW_FILE_CHANGED);
    lw_vm_destroy(copier);
}

static void load_too_late(void *vm)
{
    assert_status(lw_load(vm, PATH, NULL, NULL), LW_FILE_CHANGED);
}

TEST(a_file_that_is_replaced_while_its_load_waits_is_not_mistaken)
{
    copy_file(OWN("own"), PATH);
    struct task *occupant = occupy_lane();
    struct task *loader = start_task(load_too_late, main_vm());
    assert_task_waits(loader);
    write_version_2(OWN("own"), "new");
    assert_int_equal(rename("new", PATH), 0);
    vacate_lane(occupant);
    finish_task(loader);
    load(main_vm(), PATH);
    assert_version(main_vm(), "version 2");
}

#ifdef HAVE_UNIQUE
TEST(a_rebuilt_cxx_plugin_is_never_given_its_old_statics)
{
    copy_file(OWN("unique"), PATH);
    lw_plugin *old = load(main_vm(), PATH);
    assert_int_equal(call_for_int(main_vm(), "unique.next"), 1);
    assert_ok(lw_unmap(old));
    assert_int_equal(remove(PATH), 0);
    copy_file(OWN("unique"), PATH);
    /* Only g++ makes them unique. */
    if (lw_load(main_vm(), PATH, NULL, NULL) == LW_OK)
        assert_int_equal(call_for_int(main_vm(), "unique.next"), 1);
    else
        assert_error_has("-fno-gnu-unique");
}
#endif

TEST(an_overwritten_files_destructors_are_not_run)
{
    struct mock *mock = new_mock("own", MOCK_UNMARKED);
    lw_plugin *plugin = load(main_vm(), mock->path);
    overwrite_in_place();
    assert_ok(lw_unmap(plugin));
    assert_journal("own.map own.init");
    assert_status(lw_load(main_vm(), PATH, NULL, NULL), LW_FILE_CHANGED);
}

static void use_and_unmap(void *seed)
{
    unsigned state = *(unsigned *)seed;
    lw_vm *vm = new_vm();
    lw_value *kept = lw_value_create(vm);
    for (int round = 0; round < 300; round++) {
        lw_plugin *plugin = load(vm, PATH);
        assert_ok(lw_call(find(vm, rand_r(&state) % 2 ? "own.token" : "own.label"), 0, NULL, kept));
        assert_true(call_for_int(vm, "own.next") > 0);
        assert_ok(lw_unmap(plugin));
        if (rand_r(&state) % 4)
            lw_value_clear(kept);
    }
    lw_vm_destroy(vm);
}

TEST(threads_load_call_and_unmap_at_once)
{
    copy_file(OWN("own"), PATH);
    unsigned seeds[] = {1, 2, 3};
    struct task *tasks[COUNT(seeds)];
    for (size_t i = 0; i < COUNT(tasks); i++)
        tasks[i] = start_task(use_and_unmap, &seeds[i]);
    for (size_t i = 0; i < COUNT(tasks); i++)
        finish_task(tasks[i]);
    assert_closed(PATH);
}
