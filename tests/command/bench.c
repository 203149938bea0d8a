/* The reports' shape and arithmetic. No test depends on how fast anything is. */
#include "tests/command/run.h"

#include <stdlib.h>

#define bench(status, ...) laneway(status, "bench", "--scale=0.02", "--repetitions=1", __VA_ARGS__)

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

TEST(every_suite_runs_and_its_ratios_follow_from_its_medians)
{
#ifdef UNDER_THREAD_SANITIZER
    skip_if(1, "ThreadSanitizer does not see Google Benchmark's or nsync's synchronisation");
#endif
    bench(0, "--json");
    assert_int_equal(json_array_size(at("suites")), 5);
    assert_int_equal(json_array_size(at("suites.2.rows")), 27);
    for (size_t i = 0; i < json_array_size(at("suites")); i++) {
        json_t *rows = json_object_get(json_array_get(at("suites"), i), "rows");
        assert_true(json_array_size(rows) >= 3);
        for (size_t j = 0; j < json_array_size(rows); j++)
            assert_row_adds_up(json_array_get(rows, j));
    }
}

TEST(an_override_cannot_make_a_row_measure_something_else)
{
    setenv("LANEWAY_POLICY", "bench=legacy", 1);
    assert_contains(bench(2, "--suite=loads").err, "overridden by LANEWAY_POLICY");
}

TEST(a_procedure_runs_in_parallel_only_if_it_claims_that_it_may)
{
    bench(0, "--json", "--threads=2", numbers, "numbers.gcd", "12", "18");
    assert_int_equal(json_array_size(at("suites.0.rows")), 4);
    assert_text_at("suites.0.rows.3.case", "reentrant, 2 threads");
    bench(0, "--json", "--threads=2", slug, "slug.make", "A B");
    assert_int_equal(json_array_size(at("suites.0.rows")), 3);
    assert_text_at("suites.0.rows.1.case", "legacy, 2 threads");
    assert_text_at("suites.0.rows.2.case", "reentrant (not declared), 1 thread");
}

TEST(a_call_that_fails_is_not_timed)
{
    assert_contains(bench(1, numbers, "numbers.gcd", "-1", "1").err, "OUT_OF_RANGE");
    assert_contains(bench(3, SPECIMEN, "specimen.always", "_exit").err, "ended the process");
    assert_contains(bench(2, SPECIMEN).err, "name one of the plugin's procedures");
    assert_contains(bench(2, "--suite=cals").err, "no suite called 'cals'");
}
