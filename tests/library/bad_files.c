#include "tests/fixture/fixture.h"

#include <elf.h>
#include <fcntl.h>
#include <glob.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t count_descriptors(void)
{
    glob_t found;
    assert_int_equal(glob("/proc/self/fd/*", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static lw_status load_silently(const char *path)
{
    int output = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
    int capture = open("printed", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    fflush(NULL);
    dup2(capture, STDOUT_FILENO);
    dup2(capture, STDERR_FILENO);
    lw_status status = lw_load(main_vm(), path, NULL, NULL);
    fflush(NULL);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    close(output);
    close(errors);
    close(capture);
    char *printed = read_file("printed", NULL);
    assert_string_equal(printed, "");
    free(printed);
    return status;
}

static void assert_refused(const char *path, lw_status expected, const char *cause)
{
    size_t descriptors = count_descriptors();
    lw_status status = load_silently(path);
    if (status != expected)
        fail_msg("%s gave %s: %s", path, lw_status_name(status), lw_vm_error(main_vm()));
    const char *slash = strrchr(path, '/');
    assert_error_has(slash ? slash + 1 : path);
    assert_error_has(cause);
    assert_int_equal(count_descriptors(), descriptors);
    assert_closed(path);
    assert_int_equal(lw_unwind_mark(), 0);
}

TEST(a_missing_file_is_not_searched_for)
{
    assert_refused("absent.rxplugin", LW_UNREADABLE, "No such file");
    assert_refused("libc.so.6", LW_UNREADABLE, "No such file");
    assert_refused("", LW_INVALID, "empty");
}

TEST(a_directory_is_refused)
{
    assert_int_equal(mkdir("a.rxplugin", 0700), 0);
    assert_refused("a.rxplugin", LW_NOT_PLUGIN, "directory");
}

TEST(a_fifo_is_refused_without_waiting_for_a_writer)
{
    assert_int_equal(mkfifo("a.rxplugin", 0600), 0);
    assert_refused("a.rxplugin", LW_NOT_PLUGIN, "regular file");
}

TEST(an_empty_file_is_refused)
{
    write_file("a.rxplugin", "", 0);
    assert_refused("a.rxplugin", LW_DAMAGED, "empty");
}

TEST(a_file_cut_at_any_length_is_refused)
{
    size_t size;
    char *whole = read_file(PLUGIN("sums"), &size);
    for (size_t length = SELFMAG; length < size; length += 1 + random_below(length / 16 + 1)) {
        write_file("a.rxplugin", whole, length);
        assert_refused("a.rxplugin", LW_DAMAGED, "truncated");
    }
    write_file("a.rxplugin", whole, size - 1);
    assert_refused("a.rxplugin", LW_DAMAGED, "truncated");
    write_file("a.rxplugin", whole, size);
    assert_ok(load_silently("a.rxplugin"));
    free(whole);
}

static const char *with_header_byte(size_t offset, unsigned char byte)
{
    size_t size;
    char *bytes = read_file(PLUGIN("sums"), &size);
    bytes[offset] = (char)byte;
    write_file("a.rxplugin", bytes, size);
    free(bytes);
    return "a.rxplugin";
}

TEST(a_file_for_another_architecture_is_refused)
{
    assert_refused(with_header_byte(offsetof(ElfW(Ehdr), e_machine), EM_S390), LW_FOREIGN, "built");
    assert_refused(with_header_byte(EI_CLASS, ELFCLASS32), LW_FOREIGN, "built");
    assert_refused(with_header_byte(EI_DATA, ELFDATA2MSB), LW_FOREIGN, "built");
}

TEST(headers_that_point_outside_the_file_are_refused)
{
    assert_refused(with_header_byte(offsetof(ElfW(Ehdr), e_phoff) + 7, 0xff), LW_DAMAGED, "");
    assert_refused(with_header_byte(offsetof(ElfW(Ehdr), e_phnum) + 1, 0xfe), LW_DAMAGED, "");
}

TEST(a_file_that_is_no_shared_library_is_refused)
{
    static const char script[] =
        "say 'This is a Rexx program, and longer than an ELF header is.'\n";
    write_file("a.rxplugin", script, sizeof script - 1);
    assert_refused("a.rxplugin", LW_NOT_PLUGIN, "");
    assert_refused(with_header_byte(offsetof(ElfW(Ehdr), e_type), ET_REL), LW_NOT_PLUGIN, "");
}

static const char *with_symbol_renamed(const struct mock *mock, const char *name, const char *other)
{
    patch_file(mock->path, name, other, strlen(other));
    return mock->path;
}

TEST(a_library_with_no_initialiser_is_refused_before_its_code_runs)
{
    assert_refused(with_symbol_renamed(new_mock("a", MOCK_V1), "_initfuncs", "_elsewhere"),
                   LW_NOT_PLUGIN, "_initfuncs");
    assert_journal("");
}

TEST(a_dependencys_initialiser_does_not_count)
{
    copy_file(PLUGIN("sums"), "sums.rxplugin");
    assert_refused(with_symbol_renamed(new_mock("a", MOCK_DEPENDENT), "_initfuncs", "_elsewhere"),
                   LW_NOT_PLUGIN, "_initfuncs");
    assert_absent("sums.add");
}

TEST(an_unresolved_symbol_fails_the_load_and_not_a_later_call)
{
    assert_refused(with_symbol_renamed(new_mock("a", MOCK_V2), "mock_create_", "lost_create_"),
                   LW_UNRESOLVED, "lost_create_session");
    assert_journal("");
}

TEST(a_missing_library_is_named)
{
    assert_refused(new_mock("a", MOCK_DEPENDENT)->path, LW_UNRESOLVED, "sums.rxplugin");
    assert_lane_free();
}

TEST(a_file_that_grew_while_it_was_mapped_is_refused)
{
    copy_file(PLUGIN("sums"), "a.rxplugin");
    assert_ok(lw_unload(load(main_vm(), "a.rxplugin")));
    assert_int_equal(truncate("a.rxplugin", 1 << 20), 0);
    assert_status(load_silently("a.rxplugin"), LW_FILE_CHANGED);
    assert_error_has("a.rxplugin");
}

static const char *const builds[] = {"table", "stripped"};

static const char *table_plugin(const char *build, int slots)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s%d.rxplugin", PLUGIN_DIRECTORY, build, slots);
    return path;
}

TEST(an_old_helper_table_is_refused_stripped_or_not)
{
    static const int old[] = {7, 9, 15, 19};
    for (size_t build = 0; build < COUNT(builds); build++)
        for (size_t i = 0; i < COUNT(old); i++)
            assert_refused(table_plugin(builds[build], old[i]), LW_OLD_ABI, "ebuild");
    assert_absent("table.slots");
}

TEST(a_table_of_21_slots_or_more_works_stripped_or_not)
{
    static const int current[] = {21, 22, 23, 32};
    for (size_t build = 0; build < COUNT(builds); build++) {
        for (size_t i = 0; i < COUNT(current); i++) {
            lw_plugin *plugin = load(main_vm(), table_plugin(builds[build], current[i]));
            assert_int_equal(call_for_int(main_vm(), "table.slots"), current[i]);
            assert_ok(lw_unload(plugin));
        }
    }
}
