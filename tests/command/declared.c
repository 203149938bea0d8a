/* The command, on plain C libraries. */
#include "tests/command/run.h"

#include <string.h>

#define LIBC "libc.so.6"
#define call(status, library, prototype, ...)                                                      \
    laneway(status, "call", library, "--declare", prototype, __VA_ARGS__)

TEST(c_values_are_read_and_printed)
{
    const char *cases[][5] = {
        {"uint64_t same_u64(uint64_t)", "same_u64", "18446744073709551615", NULL,
         "18446744073709551615\n"},
        {"int8_t same_i8(int8_t)", "same_i8", "-0x80", NULL, "-128\n"},
        {"const char *same_text(const char *)", "same_text", "NULL", NULL, "NULL\n"},
        {"const char *same_text(const char *)", "same_text", "caf\xE9", NULL, "caf\xE9\n"},
        {"unsigned sum_bytes(const void *, size_t)", "sum_bytes", "01ff", "2", "256\n"},
        {"unsigned sum_bytes(const void *, size_t)", "sum_bytes", "\\01", "2", "97\n"},
        {"unsigned sum_bytes(const void *, size_t)", "sum_bytes", "text", "1", "116\n"},
        {"void two_numbers(int pair[2])", "two_numbers", "", NULL, "pair = [1, 2]\n"},
        {"int counter_open(long, struct counter **made)", "counter_open", "-1", NULL,
         "-1\nmade = NULL\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(
            call(0, SPECIMENS, cases[i][0], cases[i][1], cases[i][2], cases[i][3]).out,
            cases[i][4]);
    assert_contains(call(0, SPECIMENS, "int fail(int)", "fail", "2").err, "No such file");
}

TEST(the_zeros_at_the_end_of_a_result_are_printed)
{
    const char *prototype = "void *memchr(const void *s, int c, size_t n)";
    assert_string_equal(call(0, LIBC, prototype, "memchr", "01020000", "2", "4").out, "020000\n");
}

TEST(nothing_is_printed_for_an_argument_that_was_null)
{
    const char *prototype = "long strtol(const char *nptr, char **endptr, int base)";
    assert_string_equal(call(0, LIBC, prototype, "strtol", "42x", "NULL", "10").out, "42\n");
}

TEST(a_number_that_its_c_type_cannot_hold_is_bad_usage)
{
    assert_contains(call(2, SPECIMENS, "int same_u8(uint8_t)", "same_u8", "256").err, "0 to 255");
    call(2, SPECIMENS, "int same_u64(size_t)", "same_u64", "-1");
    call(2, SPECIMENS, "int same_u64(size_t)", "same_u64", "18446744073709551616");
    call(2, SPECIMENS, "float same_float(float)", "same_float", "1e39");
}

TEST(hashlink_natives_are_listed_with_their_own_signatures)
{
    assert_string_equal(laneway(0, "call", NATIVES, "demo.invert", "00f0", "2").out,
                        "ff0f\narg1 = ff0f\n");
    printed said = laneway(0, "inspect", NATIVES);
    assert_contains(said.out, "Pcslfdb_d");
    assert_contains(said.out, "parameter 1 is a closure");
}

TEST(made_up_calls_get_their_handles_from_other_functions_and_free_none)
{
    const char *prototypes = "int counter_open(long start, struct counter **opened);"
                             "long counter_next(struct counter *);"
                             "void counter_free(struct counter *);";
    laneway(0, "stress", SPECIMENS, "--seconds", "0.02", "--json", "--only", "counter_next",
            "--only", "counter_free", "--declare", prototypes);
    assert_contains(text_at("calls.0.call"), "counter_next $h");
}

/* The recorder cannot watch code that has a sanitizer's runtime beneath it. */
#if defined(__x86_64__) && !SANITIZED

static const char *verdict_on(const char *library, const char *prototype)
{
    laneway(0, "check", library, "--declare", prototype, "--json");
    return text_at("plugins.0.procedures.0.verdict");
}

TEST(the_checker_finds_crypts_static_buffer_by_its_soname)
{
    assert_string_equal(
        verdict_on("libcrypt.so.1", "char *crypt(const char *phrase, const char *setting);"),
        "unsafe");
    assert_string_equal(verdict_on("libcrypt.so.1",
                                   "char *crypt_r(const char *phrase, const char *setting, "
                                   "struct crypt_data *data);"),
                        "clean");
}

TEST(a_kept_argument_and_an_overwritten_result_are_races)
{
    assert_string_equal(verdict_on(LIBC, "char *strtok(char *str, const char *delim);"), "unsafe");
    assert_string_equal(verdict_on(SPECIMENS, "struct counter *counter_locked(long start);"),
                        "unsafe");
    assert_contains(text_at("plugins.0.procedures.0.findings.0.summary"), "returns a pointer");
}

TEST(what_is_shared_on_purpose_or_only_guessed_raises_no_alarm)
{
    assert_string_equal(verdict_on(SPECIMENS, "struct counter *counter_shared(void);"), "clean");
    assert_string_equal(
        verdict_on(LIBC, "char *strtok_r(char *str, const char *delim, char **saveptr);"), "clean");
    assert_string_equal(verdict_on(SPECIMENS, "long follow(struct chain *chain);"), "inconclusive");
}

/* Each of the dozens of switches would otherwise wait for the watchdog. */
TEST(a_switch_while_libc_holds_its_locale_lock_does_not_stall_the_checker)
{
    assert_string_equal(verdict_on(LIBC, "char *strerror(int errnum);"), "clean");
}

TEST(a_function_whose_every_call_fails_is_not_clean)
{
    assert_string_equal(verdict_on(SPECIMENS, "int fail(unsigned char base);"), "clean"); /* 0 */
    assert_string_equal(verdict_on(SPECIMENS, "int always_fail(void);"), "inconclusive");
    assert_contains(text_at("plugins.0.procedures.0.advice"), "Permission denied");
}

TEST(a_function_that_the_manual_calls_unsafe_is_not_clean_on_made_up_calls)
{
    assert_string_equal(verdict_on(LIBC, "int unsetenv(const char *name);"), "inconclusive");
    assert_string_equal(verdict_on(LIBC, "char *tmpnam(char *s);"), "inconclusive");
    assert_string_equal(verdict_on(LIBC, "int rand(void);"), "clean");
}

#endif
