/* The reports' shape and arithmetic. No test depends on how fast anything is. */
#include "bench/samples.h"
#include "bench/waits.h"
#include "tests/command/run.h"

#include <libxml/parser.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUICKLY "bench", "--scale=0.01", "--repetitions=1"
#define bench(status, ...) laneway(status, QUICKLY, __VA_ARGS__)
#define ask(status, ...) bench(status, "--json", "--threads=2", __VA_ARGS__)

#define REENTRANT "policies.2"
#define PRIVATE "policies.3"

static const char numbers[] = EXAMPLES "/numbers.rxplugin";
static const char slug[] = EXAMPLES "/slug.rxplugin";

static double real_at(json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static void assert_row_adds_up(json_t *row)
{
    double figure = real_at(row, "median");
    json_t *against = json_object_get(row, "against");
    if (against) {
        figure /= real_at(against, "median");
        assert_true(figure > 0 && figure == real_at(against, "ratio"));
    }
    json_t *goal = json_object_get(row, "goal");
    if (goal)
        assert_int_equal(json_is_true(json_object_get(goal, "met")),
                         json_object_get(goal, "at_most") ? figure <= real_at(goal, "at_most")
                                                          : figure >= real_at(goal, "at_least"));
}

/* With one repetition, no name comes twice. */
static void assert_google_benchmark_could_compare_it(void)
{
    assert_true(number_at("context.num_cpus") >= 1);
    json_t *names = json_object();
    for (size_t i = 0; i < json_array_size(at("benchmarks")); i++) {
        json_t *entry = json_array_get(at("benchmarks"), i);
        assert_true(real_at(entry, "real_time") > 0 && real_at(entry, "cpu_time") >= 0);
        assert_true(real_at(entry, "iterations") >= 1);
        assert_string_equal(json_string_value(json_object_get(entry, "time_unit")), "ns");
        json_object_set(names, json_string_value(json_object_get(entry, "name")), entry);
    }
    assert_true(json_object_size(names) > 0);
    assert_int_equal(json_object_size(names), json_array_size(at("benchmarks")));
    json_decref(names);
}

static void assert_suites_add_up(void)
{
    assert_google_benchmark_could_compare_it();
    for (size_t i = 0; i < json_array_size(at("suites")); i++) {
        json_t *suite = json_array_get(at("suites"), i);
        json_t *rows = json_object_get(suite, "rows");
        assert_true(json_array_size(rows) + json_array_size(json_object_get(suite, "series")) >= 3);
        for (size_t j = 0; j < json_array_size(rows); j++)
            assert_row_adds_up(json_array_get(rows, j));
    }
}

static void skip_under_thread_sanitizer(void)
{
#ifdef UNDER_THREAD_SANITIZER
    skip_if(1, "ThreadSanitizer does not see Google Benchmark's or nsync's synchronisation");
#endif
}

/* The text of a well-formed SVG, which lasts until the test ends. */
static const char *words_in(const char *path)
{
    static char text[4096];
    xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET);
    assert_non_null(document);
    assert_string_equal((const char *)xmlDocGetRootElement(document)->name, "svg");
    xmlChar *content = xmlNodeGetContent(xmlDocGetRootElement(document));
    snprintf(text, sizeof text, "%s", (const char *)content);
    xmlFree(content);
    xmlFreeDoc(document);
    return text;
}

TEST(the_usual_suites_run_and_their_ratios_follow_from_their_medians)
{
    skip_under_thread_sanitizer();
    bench(0, "--json", "--plot", "lane.svg");
    assert_suites_add_up();
    assert_text_at("suites.1.series.0.case", "Laneway's lane");
    assert_contains(words_in("lane.svg"), "pthread mutex");
}

TEST(the_wide_suites_run_and_their_growth_follows_from_their_medians)
{
    skip_under_thread_sanitizer();
    bench(0, "--json", "--suite=interfaces", "--suite=values", "--suite=hosts", "--suite=objects");
    assert_suites_add_up();
    assert_text_at("suites.3.name", "hosts");
    json_t *series = at("suites.3.series.0");
    json_t *medians = json_object_get(series, "medians");
    double most = fmax(real_at(medians, "10") / real_at(medians, "1"),
                       real_at(medians, "100") / real_at(medians, "10"));
    most = fmax(most, real_at(medians, "1,000") / real_at(medians, "100"));
    assert_true(fabs(real_at(series, "growth") - most) < 1e-6);
}

TEST(a_suites_tables_can_be_had_as_markdown)
{
    skip_under_thread_sanitizer();
    assert_contains(
        bench(0, "--suite=loads", "--markdown").out,
        "\n\n| Case | Median | Against |  | Ratio | Goal |\n|---|--:|---|--:|--:|---|\n| a");
}

TEST(an_override_cannot_make_a_row_measure_something_else)
{
    setenv("LANEWAY_POLICY", "bench=legacy,numbers=legacy", 1);
    assert_contains(bench(2, "--suite=loads").err, "overridden by LANEWAY_POLICY");
    assert_contains(ask(0, numbers, "numbers.gcd", "4", "6").err, "LANEWAY_POLICY is ignored");
    assert_text_at(REENTRANT ".outcome", "measured");
}

TEST(a_call_is_measured_under_each_policy_from_one_thread_to_the_most)
{
    bench(0, "--json", "--threads=3", numbers, "numbers.gcd", "12", "18");
    assert_google_benchmark_could_compare_it();
    assert_int_equal(json_array_size(at("benchmarks")), 12);
    assert_text_at("benchmarks.0.name", "numbers.gcd/legacy/threads:1");
    assert_text_at("benchmarks.4.name", "numbers.gcd/lane:own/threads:2");
    assert_text_at("benchmarks.8.name", "numbers.gcd/reentrant/threads:3");
    assert_text_at("benchmarks.11.name", "numbers.gcd/private/threads:3");
    json_t *cost = at(REENTRANT ".costs.2");
    assert_true(real_at(cost, "p50") <= real_at(cost, "p99"));
    assert_true(real_at(cost, "p99") <= real_at(cost, "longest"));
    double gain = real_at(at("policies.0.costs.2"), "ns") / real_at(cost, "ns");
    assert_true(gain == real_at(at("answer"), "gain"));
    assert_text_at("answer.worth_it", gain >= 1.2 ? "yes" : "no");
}

TEST(the_report_ends_with_the_answer_and_has_bars_only_on_a_terminal)
{
    const char *report =
        run_to(TO_TERMINAL, 0, COMMAND, QUICKLY, "--threads=1", SKITTISH, "skittish.seven").out;
    assert_contains(report, "█");
    report = bench(0, "--threads=1", SKITTISH, "skittish.seven").out;
    assert_null(strstr(report, "█"));
    assert_contains(strstr(report, "\nMarking skittish.seven reentrant is"), "laneway check");
}

static void assert_costs_one_row(const char *how, const char *said)
{
    ask(0, SKITTISH, "skittish.startle", how);
    assert_text_at(REENTRANT ".outcome", "failed");
    assert_contains(text_at(REENTRANT ".reason"), said);
    assert_int_equal(json_array_size(at(REENTRANT ".costs")), 1);
    assert_int_equal(json_array_size(at(PRIVATE ".costs")), 2);
    assert_int_equal(json_array_size(at("benchmarks")), 7);
    assert_true(json_is_null(at("answer.gain")) && json_is_null(at(REENTRANT ".costs.0.gain")));
    assert_contains(text_at("answer.sentence"), "Do not mark skittish.startle reentrant");
}

TEST(a_failure_from_being_forced_reentrant_costs_one_row_and_is_no_gain)
{
    assert_costs_one_row("crash", "crashed");
    assert_costs_one_row("exit", "ended the process");
    assert_costs_one_row("signal", "busy");
    assert_costs_one_row("lie", "wrong results");
}

TEST(so_does_a_hang)
{
    assert_costs_one_row("hang", "hung");
}

TEST(a_claim_that_fails_is_refuted)
{
    laneway(1, "bench", "--seconds=0.4", "--repetitions=1", "--threads=2", "--json", SPECIMEN,
            "specimen.in_company", "abort");
    assert_contains(text_at("answer.sentence"), "claims to be thread-safe, and is not");
}

TEST(results_that_vary_on_the_lane_too_are_not_wrong)
{
    ask(0, SKITTISH, "skittish.process");
    assert_text_at(REENTRANT ".outcome", "measured");
    assert_true(json_is_false(at("answer.compared")));
}

TEST(a_private_copy_may_give_an_address_of_its_own)
{
    ask(0, SKITTISH, "skittish.address");
    assert_text_at(PRIVATE ".outcome", "measured");
    assert_true(json_is_true(at("answer.compared")));
}

#if LW_HAVE_FFI
TEST(a_declared_function_is_measured_and_the_check_command_declares_it_too)
{
    bench(0, "--json", "--threads=1", "libm.so.6", "--declare", "double cbrt(double);", "cbrt",
          "27");
    assert_text_at("benchmarks.2.name", "cbrt/reentrant/threads:1");
    assert_text_at("answer.check",
                   "laneway check libm.so.6 --only cbrt --declare 'double cbrt(double);'");
}

TEST(a_c_strings_address_is_no_part_of_the_result)
{
    bench(0, "--json", "--threads=1", "libc.so.6", "--declare", "char *strdup(const char *s);",
          "strdup", "a");
    assert_true(json_is_true(at("answer.compared")));
}
#endif

TEST(a_policy_that_the_library_will_not_give_is_shown_with_the_reason)
{
    bench(0, "--json", "--threads=1", slug, "slug.make", "A B");
    assert_text_at(PRIVATE ".outcome", "refused");
    assert_contains(text_at(PRIVATE ".reason"), "strtok");
}

TEST(a_slow_call_is_made_only_as_often_as_the_answer_needs)
{
    bench(0, "--json", "--threads=8", SPECIMEN, "specimen.nap", "510");
    assert_int_equal(json_array_size(at("benchmarks")), 2);
    assert_text_at("benchmarks.1.name", "specimen.nap/session/threads:8");
    assert_int_equal(number_at("benchmarks.1.iterations"), 8);
    assert_true(json_is_real(at("answer.gain")));
}

TEST(each_vm_makes_the_set_up_lines_and_each_call_gets_its_arguments_as_written)
{
    ask(0, SKITTISH, "--call", "n = skittish.seven", "skittish.expect_seven", "$n");
    assert_int_equal(json_array_size(at("benchmarks")), 8);
    ask(0, SKITTISH, "skittish.use_up", "1");
    assert_int_equal(json_array_size(at("benchmarks")), 8);
    assert_true(json_is_true(at("answer.fresh_arguments")));
    assert_contains(
        bench(1, SKITTISH, "--call=setup skittish.use_up 0", "--call=skittish.seven").err,
        "used up");
}

TEST(a_call_that_fails_alone_is_not_timed)
{
    assert_contains(bench(1, numbers, "numbers.gcd", "-1", "1").err, "OUT_OF_RANGE");
    assert_contains(bench(3, SPECIMEN, "specimen.always", "_exit").err, "ended the process");
    assert_contains(bench(2, SPECIMEN).err, "name one of the plugin's procedures");
    assert_contains(bench(2, numbers, "numbers.*").err, "no procedure is called numbers.*");
    assert_contains(bench(2, "--suite=cals").err, "no suite called 'cals'");
}

TEST(a_name_stays_text_in_a_chart)
{
    bench(0, "--threads=1", "--plot", "`a` 'b'.svg", SKITTISH,
          "skittish.`touch${IFS}ran`\"'<b>&#x0;\\U+0000@a_{b}^c\n!\xff");
    assert_contains(words_in("`a` 'b'.svg"),
                    "skittish.`touch${IFS}ran`\"'<b>&#x0;\\U+0000@a_{b}^c\\n!\\xff");
    assert_int_equal(access("ran", F_OK), -1);
}

TEST(a_name_that_no_override_can_hold_is_measured_and_can_be_checked)
{
    copy_file(SKITTISH, "-s.rxplugin");
    bench(0, "--json", "--threads=1", "--", "-s.rxplugin", "skittish.a,b=[c]\n");
    assert_text_at(REENTRANT ".outcome", "measured");
    assert_text_at("answer.check",
                   "laneway check ./-s.rxplugin --only $'skittish.a,b=\\134[c]\\012'");
    copy_file(SKITTISH, "a,b.rxplugin");
    bench(0, "--json", "--threads=1", "a,b.rxplugin", "skittish.seven");
    assert_contains(text_at(PRIVATE ".reason"), "cannot name a,b.rxplugin");
}

TEST(a_chart_that_cannot_be_drawn_is_refused_before_any_call)
{
    assert_contains(bench(2, "--plot=no/folder.svg", SPECIMEN, "specimen.always", "abort").err,
                    "cannot write no/folder.svg");
    setenv("PATH", "/nonexistent", 1);
    assert_contains(bench(2, "--plot=chart.svg", SPECIMEN, "specimen.always", "abort").err,
                    "needs gnuplot");
    assert_int_equal(access("chart.svg", F_OK), -1);
}

TEST(percentiles_of_waits_are_right_to_about_one_part_in_a_hundred)
{
    for (int power = 0; power < 10; power++) {
        double unit = pow(10, power);
        bench_waits halves[2] = {{0}};
        for (int i = 1; i <= 1000; i++)
            waits_add(&halves[i % 2], i * unit);
        waits_merge(&halves[1], &halves[0]);
        assert_true(fabs(waits_percentile(&halves[1], 50) / (500 * unit) - 1) < 0.011);
        assert_true(fabs(waits_percentile(&halves[1], 99) / (990 * unit) - 1) < 0.011);
        assert_true(waits_percentile(&halves[1], 100) == 1000 * unit);
    }
}

TEST(a_median_is_of_one_cases_samples)
{
    bench_sample items[] = {
        {"a", .ns = 9}, {"b", .ns = 5}, {"a", .ns = 1}, {"a", .ns = 2}, {"a", .ns = 4}};
    assert_true(samples_median(&(bench_samples){items, 4}, "a", "ns") == 2);
    assert_true(samples_median(&(bench_samples){items, 5}, "a", "ns") == 3);
    assert_true(isnan(samples_median(&(bench_samples){items, 5}, "c", "ns")));
}
