/* UTF-8 from plugins, and the host services for strings. */
#include "tests/fixture/fixture.h"

static const rxpa_host_services_v1 *services;

static void *keep_services(const rxpa_host_services_v1 *host)
{
    services = host;
    return &services;
}

static void *create_without_host(void)
{
    return NULL;
}

static int enter(RXPA_UNUSED void *session, RXPA_UNUSED uint32_t claim, RXPA_UNUSED void **previous)
{
    return 0;
}

static void ignore(RXPA_UNUSED void *pointer)
{
}

/* Its procedure takes one argument, and may use `services`. */
static lw_proc *procedure_with_services(rxpa_libfunc function)
{
    static const rxpa_plugin_manifest_v2 manifest = {
        sizeof manifest, 2,     "text", mock_claim,   create_without_host,
        ignore,          enter, ignore, keep_services};
    struct mock *mock = new_mock("text", MOCK_V2);
    mock->own_manifests = true;
    mock->v2 = &manifest;
    mock_add(mock, "run", function, ".string", "a=.string");
    return lw_plugin_proc(load(main_vm(), mock->path), 0);
}

PROCEDURE(view)
{
    const char *text;
    size_t length;
    assert_int_equal(services->abi_version, 1);
    assert_int_equal(services->struct_size, 7 * sizeof(void *));
    assert_true(!services->native_declaration && !services->resource_view);
    assert_int_equal(services->string_view(ARG0, &text, &length), 0);
    assert_ptr_equal(text, lw_get_string(ARG0));
    assert_int_equal(length, 3);
    assert_int_equal(services->string_view(NULL, &text, &length), -1);
}

TEST(string_view_gives_the_values_own_bytes)
{
    lw_value *value = blank();
    assert_ok(lw_set_string_n(value, "a\0b", 3));
    assert_ok(CALL(procedure_with_services(view), NULL, value));
}

PROCEDURE(set_from_itself)
{
    assert_int_equal(services->string_set(ARG0, "ab\0cd", 5), 0);
    assert_int_equal(services->string_set(ARG0, lw_get_string(ARG0) + 1, 3), 0);
    assert_int_equal(services->string_set(NULL, "a", 1), -1);
}

TEST(string_set_takes_nuls_and_its_targets_own_text)
{
    lw_value *value = blank();
    assert_ok(CALL(procedure_with_services(set_from_itself), NULL, value));
    assert_int_equal(lw_get_string_length(value), 3);
    assert_memory_equal(lw_get_string(value), "b\0c", 4);
}

PROCEDURE(write_bad_child)
{
    SETSTRING(INSERTATTR(ARG0, 0), "\xff");
    note("went on");
    SETINT(SIGNAL, GETINT(ARG0));
}

TEST(bad_text_anywhere_is_signal_9_after_the_procedure_returns)
{
    assert_signal(CALL(mock_procedure(MOCK_V1, write_bad_child, "a=.int"), NULL, number(0)), 9);
    assert_journal("went on");
}

TEST(the_plugins_own_signal_wins_over_bad_text)
{
    assert_signal(CALL(mock_procedure(MOCK_V1, write_bad_child, "a=.int"), NULL, number(5)), 5);
}

TEST(text_that_the_plugin_did_not_write_is_not_scanned)
{
    assert_ok(CALL(mock_procedure(MOCK_V1, note_run, "a=.string"), NULL, string("\xff")));
}

static const char *candidate;

/* By decoding, which is not how a fast validator does it. */
static bool is_utf8(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        unsigned ones = 0;
        while (*next & (0x80U >> ones))
            ones++;
        if (ones == 1 || ones > 4)
            return false;
        uint32_t point = *next++ & (0x7fU >> ones);
        for (unsigned i = 1; i < ones; i++) {
            if ((*next & 0xc0) != 0x80)
                return false;
            point = point << 6 | (*next++ & 0x3fU);
        }
        if (point < least[ones] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
            return false;
    }
    return true;
}

PROCEDURE(write_candidate)
{
    bool valid = is_utf8(candidate);
    SETSTRING(ARG0, "unchanged");
    assert_int_equal(services->string_set(ARG0, candidate, strlen(candidate)), valid ? 0 : -1);
    assert_string_equal(GETSTRING(ARG0), valid ? candidate : "unchanged");
    RETURNSTR(candidate);
}

static void assert_validity(const char *text, bool valid)
{
    static lw_proc *proc;
    static lw_value *argument, *result;
    if (!proc) {
        proc = procedure_with_services(write_candidate);
        argument = blank();
        result = blank();
    }
    candidate = text;
    if (valid) {
        assert_ok(CALL(proc, result, argument));
        assert_string_equal(lw_get_string(result), text);
    } else {
        assert_signal(CALL(proc, result, argument), 9);
    }
}

static const char *const good[] = {"a",
                                   "\x7f",
                                   "\xc2\x80",
                                   "\xdf\xbf",
                                   "\xe0\xa0\x80",
                                   "\xed\x9f\xbf",
                                   "\xee\x80\x80",
                                   "\xef\xbf\xbf",
                                   "\xf0\x90\x80\x80",
                                   "\xf4\x8f\xbf\xbf",
                                   "seven 7",
                                   "sixteen letters "};

TEST(the_edges_of_utf8_are_exact)
{
    static const char *const bad[] = {"\x80",
                                      "\xc0\x80",
                                      "\xc1\xbf",
                                      "\xc2",
                                      "\xe0\x9f\xbf",
                                      "\xe2\x82",
                                      "\xed\xa0\x80",
                                      "\xed\xbf\xbf",
                                      "\xf0\x8f\xbf\xbf",
                                      "\xf4\x90\x80\x80",
                                      "\xf5\x80\x80\x80",
                                      "\xf8\x88\x80\x80\x80"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_validity(bad[i], false);
    for (size_t i = 0; i < COUNT(good); i++)
        assert_validity(good[i], true);
}

/* Text is judged in blocks, so where a sequence falls matters. */
TEST(a_sequence_is_judged_alike_at_every_place)
{
    static const char *const sequences[] = {
        "\xc3\xa9",     "\xf0\x9f\x98\x80", "\xc3", "\x80", "\xf0\x9f\x98",
        "\xed\xa0\x80", "\xe2\x82\xac\xac"};
    for (size_t i = 0; i < COUNT(sequences); i++) {
        for (size_t before = 0; before < 85; before++) {
            for (size_t after = 0; after < 20; after++) {
                char text[128] = {0};
                memset(text, 'a', before);
                memset(stpcpy(text + before, sequences[i]), 'z', after);
                assert_validity(text, i < 2);
            }
        }
    }
}

TEST(random_text_is_judged_as_a_decoder_judges_it)
{
    for (int round = 0; round < 20000; round++) {
        char text[256];
        char *end = stpcpy(text, RANDOM_ITEM(good));
        for (size_t pieces = random_below(10); pieces > 0; pieces--)
            end = stpcpy(end, RANDOM_ITEM(good));
        if (random_below(4) > 0)
            text[random_below((size_t)(end - text))] = (char)random_below(256);
        assert_validity(text, is_utf8(text));
    }
}
