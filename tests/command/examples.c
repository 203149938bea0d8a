#include "tests/command/run.h"

static const char slug[] = EXAMPLES "/slug.rxplugin";
static const char numbers[] = EXAMPLES "/numbers.rxplugin";
static const char tickets[] = EXAMPLES "/tickets.rxplugin";
static const char host[] = EXAMPLES "/host";

TEST(one_plugin_of_each_policy_passes_stress)
{
    laneway(0, "stress", slug, numbers, tickets, "--seconds=0.3", "--json", "--churn", "--move",
            "--nest", "--fail-loads", "--call", "slug.make 'Hello, Wide World'", "--call",
            "numbers.gcd 1071 462", "--call", "tickets.label A 7", "--call", "numbers.mean [1,2.5]",
            "--call", "slug.count", "--call", "tickets.next");
    assert_text_at("calls.0.policy", "legacy");
    assert_text_at("calls.0.serial", "\"hello-wide-world\"");
    assert_text_at("calls.1.policy", "reentrant");
    assert_text_at("calls.1.serial", "21");
    assert_text_at("calls.2.policy", "session");
    assert_text_at("calls.2.serial", "\"A-0007\"");
    assert_text_at("calls.2.finding", "same");
    assert_text_at("calls.3.serial", "1.75");
}

TEST(the_legacy_plugin_fails_when_forced_off_the_lane)
{
    printed said =
        laneway(1, "stress", slug, "--seconds=0.3", "--policy", "slug=reentrant", "--call",
                "slug.make 'Hello, Wide World'", "--call", "slug.make 'One two three'");
#ifdef UNDER_THREAD_SANITIZER
    assert_contains(said.err, "ThreadSanitizer: data race");
#else
    assert_contains(said.out, "WRONG");
#endif
}

TEST(the_host_makes_a_slug_in_each_thread)
{
    const char *slugs = run_to(TO_FILES, 0, host, slug, "First Title", "Second, Longer!").out;
    assert_contains(slugs, "first-title\n");
    assert_contains(slugs, "second-longer\n");
    assert_contains(run_to(TO_FILES, 1, host, "absent", "Title").err, "absent");
}

TEST(stress_shows_the_librarys_statistics)
{
    laneway(0, "stress", slug, "--seconds=0.2", "--stats", "--json", "--call", "slug.make 'A B'");
    assert_true(json_is_true(at("statistics.0.lane")));
    assert_text_at("statistics.1.name", "slug.make");
    /* "made" leaves out each VM's last call if that ended after the time was up. */
    assert_in_range(number_at("statistics.0.calls"), number_at("made"), number_at("made") + 8);
    assert_int_equal(number_at("statistics.1.calls"), number_at("statistics.0.calls"));
    assert_contains(
        laneway(0, "stress", slug, "--seconds=0.1", "--stats", "--call", "slug.count").out,
        "WAITS CAUSED");
}
