#include "tests/command/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(json_gives_each_procedures_policy_and_signature)
{
    laneway(0, "inspect", ECHO_PLUGIN, SPECIMEN, "--json");
    assert_contains(text_at("plugins.0.path"), "/echo.rxplugin");
    assert_text_at("plugins.0.procedures.0.name", "echo.int");
    assert_text_at("plugins.0.procedures.0.declared", "none");
    assert_text_at("plugins.0.procedures.0.policy", "legacy");
    assert_contains(text_at("plugins.0.procedures.0.reason"), "no manifest");
    assert_text_at("plugins.0.procedures.0.parameters.0.type", ".int");
    assert_text_at("plugins.0.procedures.6.parameters.0.default", "fallback");
    assert_text_at("plugins.1.id", "specimen");
    assert_text_at("plugins.1.procedures.0.declared", "session");
    assert_text_at("plugins.1.procedures.0.policy", "session");
}

TEST(an_override_changes_the_policy_but_not_the_declaration)
{
    laneway(0, "inspect", "--policy", "echo.float=reentrant", "--json", ECHO_PLUGIN);
    assert_text_at("plugins.0.procedures.0.policy", "legacy");
    assert_text_at("plugins.0.procedures.1.declared", "none");
    assert_text_at("plugins.0.procedures.1.policy", "reentrant");
    assert_contains(laneway(2, "inspect", "--policy", "echo=fast", ECHO_PLUGIN).err, "fast");
}

TEST(the_table_gives_reasons_and_signature_problems)
{
    const char *table = laneway(0, "inspect", ECHO_PLUGIN).out;
    assert_contains(table, "echo.int           none      legacy  [1]  (number=.int) -> .int\n");
    assert_contains(table, "cannot be called [2]\n");
    assert_contains(table, "[1] the plugin has no manifest\n");
    assert_contains(table, "RXPA_IMPORT_SIGNATURE_INVALID");
}

TEST(classes_are_listed_and_a_method_shows_its_receiver)
{
    const char *table = laneway(0, "inspect", SHAPES).out;
    assert_contains(table, "\ninterface shapes.shape\n  factory *(sides=.int,size=.int) -> ");
    assert_contains(table, "  final method describe() -> .string\n");
    assert_contains(table, "\nclass shapes.triangle\n  implements shapes.shape\n");
    laneway(0, "inspect", SHAPES, "--json");
    assert_text_at("plugins.0.classes.2.kind", "class");
    assert_text_at("plugins.0.classes.2.implements.0", "shapes.shape");
    assert_text_at("plugins.0.classes.2.members.1.procedure", "shapes.square.grow");
    assert_text_at("plugins.0.procedures.3.parameters.0.name", "self");
    assert_string_equal(laneway(0, "call", SHAPES, "shapes.square.§factory", "4", "3").err, "");
}

TEST(a_hostile_name_stays_text)
{
    const char *table = laneway(0, "inspect", ECHO_PLUGIN).out;
    assert_contains(table, "echo.\\x1b[31m\\xff  none");
    assert_null(strpbrk(table, "\x1b\xff"));
    laneway(0, "inspect", ECHO_PLUGIN, "--json");
    assert_text_at("plugins.0.procedures.9.name", "echo.\x1b[31m\xEF\xBF\xBD");
}

TEST(a_file_that_does_not_load_spoils_only_its_own_entry)
{
    assert_contains(laneway(2, "inspect", "--json", "absent", ECHO_PLUGIN).err, "absent");
    assert_text_at("error.kind", "load");
    assert_text_at("plugins.0.error.status", "LW_UNREADABLE");
    assert_text_at("plugins.1.procedures.0.name", "echo.int");
}

TEST(a_constructor_runs_in_the_sandbox)
{
    trespass_by("TRESPASS", "mkdir", "mark");
    assert_contains(laneway(0, "inspect", TRESPASSER).out, "trespasser.obey");
    assert_int_equal(rmdir("mark"), -1);
    laneway(0, "inspect", TRESPASSER, "--no-sandbox");
    assert_int_equal(rmdir("mark"), 0);
}

TEST(what_a_constructor_prints_stays_text_on_standard_error)
{
    setenv("TRESPASS", "print \x1b[2J", 1);
    assert_string_equal(laneway(0, "inspect", TRESPASSER, "--json").err, "\\x1b[2J\n");
    assert_text_at("plugins.0.procedures.0.name", "trespasser.obey");
}

TEST(a_constructor_that_ends_or_hangs_the_worker_spoils_only_its_own_entry)
{
    const char *cases[][2] = {{"abort", "crashed (Aborted) while loading"},
                              {"exit 0", "exited with status "},
                              {"hang", "hung while loading"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        setenv("TRESPASS", cases[i][0], 1);
        laneway(2, "inspect", "--json", SPECIMEN, TRESPASSER, ECHO_PLUGIN);
        assert_text_at("plugins.0.id", "specimen");
        assert_text_at("plugins.1.error.kind", "plugin");
        assert_contains(text_at("plugins.1.error.message"), cases[i][1]);
        assert_text_at("plugins.2.procedures.0.name", "echo.int");
    }
}

TEST(a_constructor_can_make_files_in_its_working_directory)
{
    setenv("TRESPASS", "need_file journal", 1);
    laneway(0, "inspect", TRESPASSER);
    laneway(0, "stress", TRESPASSER, "--seconds=0.05", "--fail-loads");
    laneway(0, "check", TRESPASSER);
    assert_int_equal(unlink("journal"), -1);
}

TEST(a_constructor_can_use_tmpfile)
{
    laneway(0, "inspect", SPOOLER);
    laneway(0, "stress", SPOOLER, "--seconds=0.05");
    laneway(0, "check", SPOOLER, "--json");
    assert_text_at("plugins.0.procedures.0.verdict", "clean");
}

#ifdef WITH_TSAN
TEST(a_plugin_with_a_sanitizer_is_loaded_or_its_sanitizer_is_named)
{
    const char *cases[][2] = {{WITH_TSAN, "-fsanitize=thread"}, {WITH_ASAN, "-fsanitize=address"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_contains(laneway(0, "inspect", cases[i][0]).out, "spooler.half");
        laneway(0, "check", cases[i][0], "--json");
        assert_text_at("plugins.0.procedures.0.verdict", "clean");
        assert_contains(laneway(2, "stress", cases[i][0]).err, cases[i][1]);
        assert_contains(laneway(2, "stress", cases[i][0], "--call=spooler.half 4").err,
                        cases[i][1]);
    }
}
#endif

TEST(a_library_is_found_by_a_relative_search_path)
{
    assert_int_equal(symlink(DEPENDENCY, basename(DEPENDENCY)), 0);
    assert_contains(laneway(2, "inspect", DEPENDENT).err, basename(DEPENDENCY));
    setenv("LD_LIBRARY_PATH", ".", 1);
    laneway(0, "inspect", DEPENDENT);
    laneway(0, "stress", DEPENDENT, "--seconds=0.05", "--only=echo.int", "--churn");
    laneway(0, "check", DEPENDENT, "--only=echo.int", "--json");
    assert_text_at("plugins.0.procedures.0.verdict", "clean");
}
