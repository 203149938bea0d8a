#include "runtime/rxpa/manifest.h"

#include <string.h>

static const size_t SHORTEST_V2 = offsetof(rxpa_plugin_manifest_v2, session_create_with_host);

static const char *find_flaw_v1(const rxpa_plugin_manifest_v1 *v1)
{
    if (!v1)
        return "the V1 query returns no manifest";
    if (v1->struct_size < sizeof *v1)
        return "the V1 manifest is too short";
    if (v1->abi_version != 1)
        return "the V1 manifest's version is not 1";
    if (v1->capabilities & ~RXPA_PLUGIN_CAP_PROCESS_REENTRANT)
        return "the V1 manifest has an unknown capability";
    if (!v1->plugin_id || !*v1->plugin_id)
        return "the V1 manifest has no id";
    return NULL;
}

static const char *find_flaw_v2(const rxpa_plugin_manifest_v2 *v2)
{
    if (!v2)
        return "the V2 query returns no manifest";
    if (v2->struct_size < SHORTEST_V2)
        return "the V2 manifest is too short";
    if (v2->abi_version != 2)
        return "the V2 manifest's version is not 2";
    if (!v2->plugin_id || !*v2->plugin_id)
        return "the V2 manifest has no id";
    if (!v2->procedure_capabilities)
        return "the V2 manifest has no query for its procedures";
    int hooks =
        !!v2->session_create + !!v2->session_destroy + !!v2->session_enter + !!v2->session_leave;
    if (hooks != 0 && hooks != 4)
        return "the V2 manifest has only some of the four session hooks";
    return NULL;
}

static lw_manifest malformed(int version, const char *flaw)
{
    return (lw_manifest){.version = version, .claim = {LW_DECLARED_MALFORMED, flaw}};
}

static lw_manifest read_v1(const rxpa_plugin_manifest_v1 *v1)
{
    const char *flaw = find_flaw_v1(v1);
    if (flaw)
        return malformed(1, flaw);
    lw_claim reentrant = {LW_DECLARED_REENTRANT, "the V1 manifest declares the plugin reentrant"};
    lw_claim none = {LW_DECLARED_NONE, "the V1 manifest claims nothing"};
    return (lw_manifest){1, v1->plugin_id, .claim = v1->capabilities ? reentrant : none};
}

static lw_manifest read_v2(const rxpa_plugin_manifest_v2 *v2)
{
    const char *flaw = find_flaw_v2(v2);
    if (flaw)
        return malformed(2, flaw);
    lw_manifest manifest = {.version = 2, .id = v2->plugin_id};
    memcpy(&manifest.v2, v2, v2->struct_size < sizeof *v2 ? SHORTEST_V2 : sizeof *v2);
    if (manifest.v2.session_create_with_host && !manifest.v2.session_create)
        return malformed(2, "the V2 manifest has a factory but not the four session hooks");
    return manifest;
}

lw_manifest lw_manifest_read(lw_query_v1 *v1, lw_query_v2 *v2)
{
    if (v2)
        return read_v2(v2());
    if (v1)
        return read_v1(v1());
    return (lw_manifest){.claim = {LW_DECLARED_NONE, "the plugin has no manifest"}};
}

lw_manifest lw_manifest_take(const rxpa_plugin_manifest_v1 *v1, const rxpa_plugin_manifest_v2 *v2)
{
    return v2 ? read_v2(v2) : v1 ? read_v1(v1) : lw_manifest_read(NULL, NULL);
}

lw_claim lw_manifest_claim(const lw_manifest *manifest, const char *procedure)
{
    if (!manifest->v2.procedure_capabilities)
        return manifest->claim;
    switch (manifest->v2.procedure_capabilities(procedure)) {
    case 0:
        return (lw_claim){LW_DECLARED_NONE, "the V2 manifest claims nothing for it"};
    case RXPA_PROCEDURE_CAP_PROCESS_REENTRANT:
        return (lw_claim){LW_DECLARED_REENTRANT, "the V2 manifest declares it reentrant"};
    case RXPA_PROCEDURE_CAP_SESSION_AFFINE:
        if (!manifest->v2.session_create)
            return (lw_claim){LW_DECLARED_MALFORMED,
                              "the V2 manifest declares it session-affine, but has no hooks"};
        return (lw_claim){LW_DECLARED_SESSION, "the V2 manifest declares it session-affine"};
    default:
        return (lw_claim){LW_DECLARED_MALFORMED,
                          "the V2 manifest gives it both capabilities, or an unknown one"};
    }
}
