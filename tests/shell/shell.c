/* The shell with operands, with a script, and driven through pipes. */
#include "tests/shell/dialogue.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void feed(const char *bytes, size_t length)
{
    write_file("script", bytes, length);
    int script = open("script", O_RDONLY);
    assert_int_equal(dup2(script, STDIN_FILENO), STDIN_FILENO);
    close(script);
}

#define shell(status, ...) laneway(status, "shell", "-P", "plugins", __VA_ARGS__)
#define script(status, text) (feed(text, sizeof(text) - 1), shell(status, "--"))

TEST(operands_are_one_command)
{
    furnish();
    assert_string_equal(shell(0, "echo.string", "it's $x\n# two").out, "it's $x\n# two\n");
    assert_string_equal(shell(0, "echo.sum", "-1", "3").out, "2\n");
    assert_string_equal(shell(0, "echo.sum 1 '2'").out, "3\n");
    assert_contains(shell(0, ":describe", "way").out, "way.leave");
    assert_contains(shell(1, "echo.refuse", "no").err, "OUT_OF_RANGE");
    assert_contains(shell(2, "echo.int", "x").err, "is not an integer");
    assert_contains(shell(3, "way.crash").err, "crashed");
    write_file("calls.txt", "way.count", 9);
    assert_contains(shell(2, "calls.txt").err, "a script goes on standard input");
}

TEST(a_policy_target_that_no_vm_ever_matched_is_reported)
{
    furnish();
    assert_contains(shell(0, "way.count", "--policy=wya=legacy").err, "'wya', which matches no");
    setenv("LANEWAY_POLICY", "way.count=legacy,echo.int=legacy,ecko=legacy", 1);
    const char *said = script(0, "way.count\n:unload way\n:vm 2\necho.int 1\n").err;
    assert_string_equal(
        said, "laneway: LANEWAY_POLICY names 'ecko', which matches no plugin or procedure\n");
    assert_string_equal(script(0, ":help\n").err, "");
    assert_string_equal(shell(2, "way.count", "--policy=way").err,
                        "laneway: the policy option: \"way\" is not of the form TARGET=POLICY\n");
}

TEST(a_command_needs_no_colon_unless_a_procedure_has_its_name)
{
    furnish();
    printed all = script(2, "way.count\nVM two\nway.count\nquit\nx = help\nunload way\nway.count\n"
                            "exit\nway.crash\n:vm 1\nway.count\n");
    assert_string_equal(all.out, "1\n1\n1\n1\n");
    assert_contains(all.err, "line 5: no procedure is named 'help'");
    start_on_pipes();
    say("help\nexit\n");
    hear(":reload");
    assert_int_equal(finish(), 0);
}

TEST(state_and_names_last_between_lines_and_belong_to_their_vm)
{
    furnish();
    printed all = script(2, "way.count\n"
                            "n = way.count\n"
                            ":vm other\n"
                            "way.count\n"
                            "echo.int $n\n"
                            ":VM 1\n"
                            "n = echo.sum $n $N 10\n"
                            "n = echo.refuse no\n"
                            ":names\n"
                            ":reset\n"
                            "way.count\n");
    assert_string_equal(all.out, "1\n2\n1\n14\nn = 14\n1\n");
    assert_contains(all.err, "line 5: no earlier line names its result n");
}

TEST(a_crash_or_an_exit_costs_only_that_vm)
{
    furnish();
    printed all = script(3, "way.count\n:vm 2\nway.count\nway.count\n\nway.crash\nway.count\n"
                            "way.leave 0\nway.count\n:vm 1\nway.count\n");
    assert_string_equal(all.out, "1\n1\n2\n1\n1\n2\n");
    assert_contains(all.err, "line 6: VM 2 crashed (Aborted) in <way.crash>; its plugins and");
    assert_contains(all.err, "line 8: VM 2 exited with status 0 in <way.leave 0>");
}

TEST(the_exit_status_is_the_worst_of_the_lines)
{
    furnish();
    script(0, "");
    script(1, "way.crash\necho.refuse no\nway.crash\nway.count\n");
    script(2, "echo.refuse no\n:nonsense\necho.refuse no\n");
    assert_string_equal(script(0, "quit\n:quit\nway.crash\n").out, "1\n");
    feed("way.count\nway.hang\n", 19);
    assert_contains(run_to(TO_FULL_DEVICE, 2, COMMAND, "shell", "-P", "plugins").err,
                    "cannot write to standard output");
}

TEST(a_plugin_can_neither_eat_the_script_nor_run_it_twice)
{
    furnish();
    start_on_pipes();
    say("way.eat\n");
    assert_string_equal(hear("\n"), "-1\n");
    say("way.split\nway.count\nway.mutter\nway.count\n");
    assert_string_equal(hear("2\n"), "1\n1\nmuttering 0\n2\n");
    assert_int_equal(finish(), 0);
}

TEST(a_vm_that_dies_between_lines_is_reported)
{
    furnish();
    start_on_pipes();
    say("way.process\n:vm\n");
    pid_t worker = (pid_t)strtol(hear("current\n"), NULL, 10);
    assert_true(worker > 1);
    kill(worker, SIGKILL);
    say("way.count\nway.count\n");
    assert_contains(hear("\n"), "line 3: VM 1 crashed (Killed) while it was idle");
    assert_string_equal(hear("\n"), "1\n");
    assert_int_equal(WEXITSTATUS(finish()), 3);
}

TEST(a_shell_that_is_told_to_end_takes_its_vms_along)
{
    furnish();
    pid_t shell = start_on_pipes();
    say("way.process\nway.hang\n");
    pid_t worker = (pid_t)strtol(hear("hanging"), NULL, 10);
    kill(shell, SIGINT);
    assert_int_equal(WTERMSIG(finish()), SIGINT);
    assert_int_equal(kill(worker, 0), -1);
}

TEST(bad_files_do_not_spoil_a_folder)
{
    furnish();
    copy_file(FATAL, "plugins/fatal.rxplugin");
    write_file("plugins/empty.rxplugin", "", 0);
    write_file("plugins/way.rxplugin", "text", 4);
    assert_int_equal(mkfifo("plugins/fifo.rxplugin", 0600), 0);
    assert_string_equal(shell(0, "way.edition").out, "1\n");
    assert_string_equal(shell(0, "made.up1").out, "1\n");
    assert_contains(shell(2, "fatal.f").err, "fatal.rxplugin crashed (Aborted) while loading");
    assert_contains(shell(2, ":load", "fatal").err, "VM 1 crashed (Aborted) while loading");
    shell(0, ":list", "--json");
    assert_int_equal(json_array_size(at("plugins")), 5);
    assert_text_at("plugins.2.state", "broken");
    assert_text_at("plugins.3.procedures.0", "way.edition");
}

TEST(places_are_searched_in_order_and_the_current_one_only_if_asked)
{
    furnish();
    assert_int_equal(mkdir("more", 0700), 0);
    copy_file(SECOND, "more/way.rxplugin");
    copy_file(SECOND, "way.rxplugin");
    assert_string_equal(laneway(0, "shell", "-Pabsent;more:plugins", "way.edition").out, "2\n");
    assert_string_equal(shell(0, "-P", "more", "way.edition").out, "1\n");
    assert_string_equal(laneway(0, "shell", "-P", "way.rxplugin", "WAY.Edition").out, "2\n");
    assert_string_equal(laneway(0, "shell", "-P", ".", "way.edition").out, "2\n");
    setenv("CREXX_PROVIDER_PATH", ".;", 1);
    laneway(2, "shell", "-P", ":", "way.edition");
    set_to_path("CREXX_PROVIDER_PATH", "more");
    assert_string_equal(laneway(0, "shell", "way.edition").out, "2\n");
    assert_string_equal(script(0, ":load ./way.rxplugin\n:vm 2\nway.edition\n").out, "2\n");
}

TEST(a_procedure_that_is_not_found_gets_the_places_and_a_near_miss)
{
    furnish();
    const char *said = shell(2, "-P", "absent", "way.cuont").err;
    assert_contains(said, "/plugins, ");
    assert_contains(said, "/absent (No such file or directory)");
    assert_contains(said, "did you mean way.count?");
    assert_contains(shell(2, "thing.edition").err, "did you mean way.edition?");
    write_file("way.rxplugin", "text", 4);
    assert_contains(laneway(2, "shell", "-P", "way.rxplugin", "way.count").err,
                    "/way.rxplugin (it did not load)");
    assert_contains(shell(2, ":lst").err, "did you mean :list?");
    assert_contains(shell(2, ":unload").err, "usage: :unload PLUGIN");
    assert_contains(shell(2, ":unload", "way").err, "is not loaded in VM 1");
}

TEST(a_file_that_was_replaced_reloads_and_leaves_other_state)
{
    furnish();
    start_on_pipes();
    say("way.edition\nkept = echo.int 7\n");
    hear("1\n7\n");
    copy_file(SECOND, "new");
    assert_int_equal(rename("new", "plugins/thing.rxplugin"), 0);
    say("way.edition\n");
    assert_contains(hear("\n1\n"), "runs its old code until :reload");
    say(":load way\n");
    assert_contains(hear("\n"), ":reload gives the new");
    say(":reload way\nway.edition\necho.int $kept\n");
    assert_string_equal(hear("7\n"), "2\n7\n");

    write_file("new", "half", 4);
    assert_int_equal(rename("new", "plugins/thing.rxplugin"), 0);
    say(":reload\nway.edition\n");
    assert_contains(hear("\n"), "thing.rxplugin");
    assert_contains(hear("\n"), "no procedure is named 'way.edition'");
    assert_int_equal(WEXITSTATUS(finish()), 2);
}

TEST(a_file_that_was_overwritten_never_runs_again_as_it_was)
{
    furnish();
    assert_int_equal(utimensat(AT_FDCWD, "plugins/thing.rxplugin", (struct timespec[2]){0}, 0), 0);
    start_on_pipes();
    say("way.edition\n:vm 2\nway.edition\n");
    hear("1\n1\n");
    copy_file(SECOND, "plugins/thing.rxplugin");
    say(":reload thing\nway.edition\n");
    assert_contains(hear("\n"), "overwritten in place while it was loaded, so VM 2 starts afresh");
    assert_string_equal(hear("\n"), "2\n");
    say(":vm 1\nway.edition\nway.edition\n");
    assert_contains(hear("\n"), "so VM 1 starts afresh");
    assert_string_equal(hear("\n"), "2\n");
    assert_int_equal(WEXITSTATUS(finish()), 3);
}

TEST(a_script_is_read_however_it_was_saved)
{
    furnish();
    assert_string_equal(script(0, "\xEF\xBB\xBF# caf\xE9\r\n\r\n \t\r"
                                  "N=WAY.COUNT  # it's one\r\n"
                                  "  :Names \r\n"
                                  "SETUP Echo.String \"a # b\"")
                            .out,
                        "1\nN = 1\na # b\n");
    static const uint16_t wide[] = u"\uFEFFecho.string \u00E9\U0001F600\r\nway.count";
    feed((const char *)wide, sizeof wide - sizeof *wide);
    assert_string_equal(shell(0, "--").out, u8"\u00E9\U0001F600\n1\n");

    printed all = script(2, "way.count\r\necho.string 'a\r\necho.string \xE9\r\nway.count\r\n"
                            "\0\nway.count\n");
    assert_string_equal(all.out, "1\n2\n");
    assert_contains(all.err, "line 2: a ' quote is not closed");
    assert_contains(all.err, "line 3: <echo.string \\xe9> is not UTF-8");
    assert_contains(all.err, "line 5: there is a NUL byte");
}

TEST(lines_keep_their_numbers_in_a_long_script)
{
    enum { CALLS = 8000, WIDE = 300000 };
    furnish();
    FILE *text = fopen("long", "w");
    for (int i = 0; i < CALLS; i++)
        fputs("way.count\r\n", text);
    fprintf(text, "echo.string %0*d\r\nway.crash\r\n", WIDE, 7);
    fclose(text);
    assert_non_null(freopen("long", "r", stdin));
    printed all = shell(3, "--");
    assert_int_equal(strlen(strstr(all.out, "\n8000\n")), strlen("\n8000\n") + WIDE + 1);
    assert_contains(all.err, "line 8002: VM 1 crashed");
}

TEST(json_gives_one_object_for_each_line_that_says_something)
{
    static const char text[] = "x = way.mutter\nway.crash\nway.nope\necho.refuse no\n'\n:list\n"
                               ":describe way\n:describe way.count\n:load way\n:reload\n"
                               ":unload way\n:vm 2\n:vm\n:names\n:stats\n:stats reset\n:reset\n"
                               ":help\n:nonsense\n:quit\n# nothing\n";
    furnish();
    feed(text, strlen(text));
    const char *line = shell(2, "--json").out;
    for (json_int_t number = 1; number <= 20; number++) {
        size_t length = strcspn(line, "\n");
        json_t *answer = json_loadb(line, length, 0, NULL);
        assert_int_equal(json_integer_value(json_object_get(answer, "line")), number);
        assert_int_equal(json_object_get(answer, "error") != NULL,
                         number == 2 || number == 3 || number == 5 || number == 19);
        json_decref(answer);
        line += length + 1;
    }
    assert_string_equal(line, "");
}

TEST(statistics_count_the_calls_of_this_vm)
{
    furnish();
    const char *out = script(0, "way.count\n:stats reset\nway.count\nway.count\n:stats\n").out;
    assert_non_null(out = strstr(out, "way.count"));
    assert_int_equal(strtol(out + strlen("way.count"), NULL, 10), 2);
}

TEST(c_libraries_load_with_their_prototypes)
{
    skip_if(!HAS_FFI, "built without libffi");
    furnish();
    assert_string_equal(
        shell(0, "-P", "libm.so.6", "--declare", "double cos(double)", "cos", "0").out, "1\n");
    printed all = script(3, ":load libc.so.6 'int abs(int)' 'void abort(void)'\n"
                            "abs -4\nabort\nabs -5\n:describe abs\n:unload libc\n");
    assert_contains(all.out, "4\n5\nPROCEDURE");
    all = script(0, ":load libc.so.6 'unsigned long atol(const char *)'\n"
                    "most = atol -1\n:unload libc\n:names\n");
    assert_contains(all.out, "most = 18446744073709551615\n");
}
