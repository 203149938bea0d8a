#include "tests/fixture/fixture.h"

static uint32_t answer = RXPA_PROCEDURE_CAP_PROCESS_REENTRANT;

static uint32_t query(RXPA_UNUSED const char *name)
{
    return answer;
}

static void *create(void)
{
    note("create");
    return &answer;
}

static void *create_with_host(RXPA_UNUSED const rxpa_host_services_v1 *host)
{
    note("create_with_host");
    return &answer;
}

static void *refuse_with_host(RXPA_UNUSED const rxpa_host_services_v1 *host)
{
    return NULL;
}

static int enter(RXPA_UNUSED void *session, RXPA_UNUSED uint32_t claim, RXPA_UNUSED void **previous)
{
    note("enter");
    return 0;
}

static void ignore(RXPA_UNUSED void *pointer)
{
}

static rxpa_plugin_manifest_v1 v1 = {sizeof v1, 1, RXPA_PLUGIN_CAP_PROCESS_REENTRANT, "one"};
static const rxpa_plugin_manifest_v2 valid_v2 = {sizeof valid_v2, 2,     "two",  query, create,
                                                 ignore,          enter, ignore, NULL};

/* The library may keep pointers into a manifest, so each mock has a copy of its own. */
static struct mock *mock_declaring(enum mock_kind kind, const rxpa_plugin_manifest_v2 *v2)
{
    static rxpa_plugin_manifest_v1 v1_copies[64];
    static rxpa_plugin_manifest_v2 v2_copies[64];
    static int count;
    char name[16];
    snprintf(name, sizeof name, "m%d", ++count);
    struct mock *mock = new_mock(name, kind);
    mock_add(mock, "run", note_run, "", "");
    mock->quiet = true;
    mock->own_manifests = true;
    mock->v1 = memcpy(&v1_copies[count], &v1, sizeof v1);
    mock->v2 = v2 ? memcpy(&v2_copies[count], v2, sizeof *v2) : NULL;
    return mock;
}

/* Loads the mock, checks what is said of its procedure, and calls that. */
static const lw_plugin_info *assert_judged(const struct mock *mock, const char *declared,
                                           const char *policy)
{
    lw_plugin *plugin = load(main_vm(), mock->path);
    const lw_proc_info *info = lw_describe(lw_plugin_proc(plugin, 0));
    assert_string_equal(lw_declaration_name(info->declared), declared);
    assert_string_equal(lw_policy_name(info->policy), policy);
    assert_string_not_equal(info->reason, "");
    assert_ok(lw_call(lw_plugin_proc(plugin, 0), 0, NULL, NULL));
    return lw_plugin_describe(plugin);
}

static void assert_malformed(enum mock_kind kind, const rxpa_plugin_manifest_v2 *v2)
{
    const lw_plugin_info *info = assert_judged(mock_declaring(kind, v2), "malformed", "legacy");
    assert_null(info->id);
    assert_int_equal(info->manifest_version, kind == MOCK_V1 ? 1 : 2);
    assert_journal("ran");
}

TEST(no_manifest_is_legacy)
{
    const lw_plugin_info *info =
        assert_judged(mock_declaring(MOCK_UNMARKED, NULL), "none", "legacy");
    assert_null(info->id);
    assert_int_equal(info->manifest_version, 0);
}

TEST(a_dependencys_manifest_does_not_count)
{
    copy_file(PLUGIN("sums"), "sums.rxplugin");
    const lw_plugin_info *info =
        assert_judged(mock_declaring(MOCK_DEPENDENT, NULL), "none", "legacy");
    assert_true(is_mapped("sums.rxplugin"));
    assert_int_equal(info->manifest_version, 0);
}

TEST(v1_declares_the_whole_plugin_reentrant)
{
    const lw_plugin_info *info =
        assert_judged(mock_declaring(MOCK_V1, NULL), "reentrant", "reentrant");
    assert_string_equal(info->id, "one");
    assert_int_equal(info->manifest_version, 1);
}

TEST(v1_with_no_capability_is_legacy)
{
    v1.capabilities = 0;
    assert_judged(mock_declaring(MOCK_V1, NULL), "none", "legacy");
}

TEST(any_other_bit_voids_v1)
{
    for (unsigned bit = 1; bit < 32; bit++) {
        v1.capabilities = 1U | 1U << bit;
        assert_malformed(MOCK_V1, NULL);
    }
}

TEST(a_short_size_another_version_or_no_id_voids_v1)
{
    const rxpa_plugin_manifest_v1 bad[] = {{0, 1, 1, "one"},
                                           {sizeof v1 - 1, 1, 1, "one"},
                                           {sizeof v1, 0, 1, "one"},
                                           {sizeof v1, 2, 1, "one"},
                                           {sizeof v1, 1, 1, NULL}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        v1 = bad[i];
        assert_malformed(MOCK_V1, NULL);
    }
}

TEST(a_query_that_gives_null_is_malformed)
{
    assert_malformed(MOCK_V2, NULL);
    struct mock *mock = mock_declaring(MOCK_V1, NULL);
    mock->v1 = NULL;
    assert_judged(mock, "malformed", "legacy");
}

TEST(v2_wins_over_v1)
{
    answer = 0;
    const lw_plugin_info *info =
        assert_judged(mock_declaring(MOCK_V1_AND_V2, &valid_v2), "none", "legacy");
    assert_string_equal(info->id, "two");
    assert_int_equal(info->manifest_version, 2);
}

TEST(a_malformed_v2_is_legacy_with_no_session_even_beside_a_valid_v1)
{
    rxpa_plugin_manifest_v2 bad[7];
    for (size_t i = 0; i < COUNT(bad); i++)
        bad[i] = valid_v2;
    bad[0].struct_size = 0;
    bad[1].struct_size = offsetof(rxpa_plugin_manifest_v2, session_create_with_host) - 1;
    bad[2].abi_version = 1;
    bad[3].abi_version = 3;
    bad[4].plugin_id = NULL;
    bad[5].plugin_id = "";
    bad[6].procedure_capabilities = NULL;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_malformed(MOCK_V1_AND_V2, &bad[i]);
    assert_malformed(MOCK_V1_AND_V2, NULL);
}

static rxpa_plugin_manifest_v2 with_hooks(unsigned present)
{
    rxpa_plugin_manifest_v2 v2 = valid_v2;
    v2.session_create = present & 1 ? create : NULL;
    v2.session_destroy = present & 2 ? ignore : NULL;
    v2.session_enter = present & 4 ? enter : NULL;
    v2.session_leave = present & 8 ? ignore : NULL;
    return v2;
}

TEST(some_hooks_but_not_all_four_void_v2)
{
    for (unsigned present = 1; present < 15; present++) {
        rxpa_plugin_manifest_v2 v2 = with_hooks(present);
        assert_malformed(MOCK_V2, &v2);
        v2.session_create_with_host = create_with_host;
        assert_malformed(MOCK_V2, &v2);
    }
}

TEST(the_with_host_factory_alone_voids_v2)
{
    rxpa_plugin_manifest_v2 v2 = with_hooks(0);
    v2.session_create_with_host = create_with_host;
    assert_malformed(MOCK_V2, &v2);
}

TEST(without_hooks_a_procedure_may_be_reentrant_but_not_session_affine)
{
    rxpa_plugin_manifest_v2 v2 = with_hooks(0);
    assert_judged(mock_declaring(MOCK_V2, &v2), "reentrant", "reentrant");
    answer = RXPA_PROCEDURE_CAP_SESSION_AFFINE;
    assert_judged(mock_declaring(MOCK_V2, &v2), "malformed", "legacy");
}

TEST(hooks_always_make_a_session_but_only_answer_2_enters_it)
{
    static const struct {
        uint32_t answer;
        const char *declared, *policy, *journal;
    } cases[] = {
        {0, "none", "legacy", "create ran"},
        {1, "reentrant", "reentrant", "create ran"},
        {2, "session", "session", "create enter ran"},
        {3, "malformed", "legacy", "create ran"},
        {4, "malformed", "legacy", "create ran"},
        {5, "malformed", "legacy", "create ran"},
        {0x80000002, "malformed", "legacy", "create ran"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        answer = cases[i].answer;
        assert_judged(mock_declaring(MOCK_V2, &valid_v2), cases[i].declared, cases[i].policy);
        assert_journal(cases[i].journal);
    }
}

TEST(the_with_host_factory_is_preferred_where_the_size_covers_it)
{
    rxpa_plugin_manifest_v2 v2 = valid_v2;
    v2.session_create_with_host = create_with_host;
    const size_t sizes[] = {offsetof(rxpa_plugin_manifest_v2, session_create_with_host),
                            sizeof v2 - 1, sizeof v2, sizeof v2 + 64};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        v2.struct_size = sizes[i];
        assert_judged(mock_declaring(MOCK_V2, &v2), "reentrant", "reentrant");
        assert_journal(sizes[i] < sizeof v2 ? "create ran" : "create_with_host ran");
    }
}

TEST(nothing_is_read_past_a_manifests_size)
{
    static void
        *shorter[offsetof(rxpa_plugin_manifest_v2, session_create_with_host) / sizeof(void *)];
    rxpa_plugin_manifest_v2 v2 = valid_v2;
    v2.struct_size = sizeof shorter;
    struct mock *mock = mock_declaring(MOCK_V2, NULL);
    mock->v2 = memcpy(shorter, &v2, sizeof shorter);
    assert_judged(mock, "reentrant", "reentrant");
}

TEST(the_plain_factory_is_not_tried_after_the_with_host_one)
{
    rxpa_plugin_manifest_v2 v2 = valid_v2;
    v2.session_create_with_host = refuse_with_host;
    assert_status(lw_load(main_vm(), mock_declaring(MOCK_V2, &v2)->path, NULL, NULL),
                  LW_NO_SESSION);
    assert_journal("");
}
