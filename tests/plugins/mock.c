/* A plugin that leaves its behaviour to the test that loads it: see fixture/mock.h. */
#include "tests/fixture/mock.h"

#include <rxpa/crexxpa.h>

/* Each copy of the file has its mock's address written over the marker. */
static volatile union {
    char marker[sizeof MOCK_MARKER];
    struct mock *mock;
} own = {MOCK_MARKER};

__attribute__((constructor)) static void map(void)
{
    mock_report(own.mock, "map", 0);
}

__attribute__((destructor)) static void unmap(void)
{
    mock_report(own.mock, "unmap", 0);
}

#ifdef EXPORT_V1
RXPA_EXPORT const rxpa_plugin_manifest_v1 *_rxpa_query_v1(void); // NOLINT(bugprone-reserved-*)
const rxpa_plugin_manifest_v1 *_rxpa_query_v1(void)
{
    static const rxpa_plugin_manifest_v1 valid = {sizeof valid, 1, 1, "mock_v1"};
    return own.mock->own_manifests ? own.mock->v1 : &valid;
}
#endif

#ifdef EXPORT_V2
static void *create_session(void)
{
    return mock_create_session(own.mock);
}

RXPA_EXPORT const rxpa_plugin_manifest_v2 *_rxpa_query_v2(void); // NOLINT(bugprone-reserved-*)
const rxpa_plugin_manifest_v2 *_rxpa_query_v2(void)
{
    static const rxpa_plugin_manifest_v2 valid = {
        .struct_size = sizeof valid,
        .abi_version = 2,
        .plugin_id = "mock_v2",
        .procedure_capabilities = mock_claim,
        .session_create = create_session,
        .session_destroy = mock_destroy_session,
        .session_enter = mock_enter_session,
        .session_leave = mock_leave_session,
    };
    return own.mock->own_manifests ? own.mock->v2 : &valid;
}
#endif

LOADFUNCS
mock_initialise(own.mock, &_rxpa_initctx);
ENDLOADFUNCS
